import type { Blobs } from "@errand/bus";
import type { FileRef } from "@errand/protocol";
import { type Context, Hono } from "hono";
import { missing } from "./problems.ts";
import type { ReadModel } from "./read-model.ts";
import { refFrom } from "./views/file-ids.ts";

/** The routes that give bytes. A browser is given a PNG, a JPEG or a download, and so never anything that it could run. */
export function contents(model: ReadModel): Hono {
  const fileOf = async (c: Context): Promise<[Blobs, FileRef]> => [
    (await model.trace(c.req.param("run") ?? "")).blobs,
    refFrom(c.req.param("file")),
  ];
  return new Hono()
    .get("/download", async (c) => {
      const [blobs, file] = await fileOf(c);
      c.header("Content-Disposition", "attachment");
      return send(c, await blobs.bytes(file), "application/octet-stream");
    })
    .get("/shown", async (c) => {
      const [blobs, file] = await fileOf(c);
      const bytes = await blobs.bytes(file);
      const mediaType = SIGNATURES[bytes.toString("hex", 0, 3)] ?? missing("No model was shown this file.");
      return send(c, bytes, mediaType);
    })
    .get("/pages/:page{[0-9]{1,6}}", async (c) => {
      const { drawPage } = await import("@errand/app/watch/pictures");
      const drawing = await drawPage(...(await fileOf(c)), Number(c.req.param("page")));
      if (!drawing || "problem" in drawing) missing(drawing?.problem ?? "This file is neither an image nor a PDF.");
      return send(c, drawing.picture.bytes, drawing.picture.mediaType);
    });
}

const SIGNATURES: Record<string, string> = { "89504e": "image/png", ffd8ff: "image/jpeg" };

const send = (c: Context, bytes: Uint8Array, mediaType: string): Response =>
  c.body(bytes as Uint8Array<ArrayBuffer>, 200, { "Content-Type": mediaType });
