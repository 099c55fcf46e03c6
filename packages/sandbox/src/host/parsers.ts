import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { crc32 } from "node:zlib";
import { messageOf } from "@errand/protocol";
import type IsolatedVm from "isolated-vm";
import { OUT_OF_MEMORY } from "../messages.ts";
import { die, dieWithOwner, receive, receiveBytes, send } from "./channel.ts";
import { watchMemory } from "./memory.ts";
import { services } from "./services.ts";

type Reply = { json: string; bytes?: Uint8Array };

/** A process that keeps this much after a job is replaced, so that the next job has most of its allowance. */
const KEPT_MB_MAX = 256;

/**
 * Runs a bundle of parsers, one job after another, until the owner is gone. The jobs share one isolate, since the code
 * is errand's own, and compiling the code takes longer than reading a typical file.
 */
export async function serveParsers(bundlePath: string, addonPath: string, memoryMb: number): Promise<never> {
  dieWithOwner();
  const ivm: typeof IsolatedVm = createRequire(import.meta.url)(addonPath).ivm;
  const isolate = new ivm.Isolate({ memoryLimit: memoryMb, onCatastrophicError: () => die(OUT_OF_MEMORY) });
  const context = isolate.createContextSync();
  for (const [name, service] of Object.entries({
    encode: services.encode,
    decodeText: services.decodeText,
    crc32,
    atob,
  })) {
    context.global.setSync(name, new ivm.Callback(service));
  }
  context.evalSync(readFileSync(bundlePath, "utf8"));
  const parse = context.global.getSync("parse", { reference: true });
  const memory = watchMemory(memoryMb);
  send("ready");
  for (;;) {
    const [request, input] = [receive(), new Uint8Array(receiveBytes())];
    try {
      const options = { arguments: { copy: true }, result: { promise: true, copy: true } } as const;
      const { json, bytes } = (await parse.apply(undefined, [request, input], options)) as Reply;
      send("value", json);
      if (bytes) send("content", bytes);
    } catch (error) {
      if (isolate.isDisposed) die(OUT_OF_MEMORY);
      send("error", messageOf(error));
    }
    send("done", memory.grownMb() > KEPT_MB_MAX ? "retire" : "");
  }
}
