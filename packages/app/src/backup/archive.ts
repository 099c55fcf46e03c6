import { createWriteStream } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf, UsageError } from "@errand/protocol";
import { shown } from "@errand/task";
import { create, extract } from "tar";
import { z } from "zod";

/** What a backup holds of a home. Credentials and logs are left out. */
export const PARTS = ["results.db", "outputs", "bus"];
const MANIFEST = "errand-backup.json";

/** `nats` is the version of the server that wrote `bus`. */
const Manifest = z.object({ version: z.literal(1), createdAt: z.iso.datetime(), nats: z.string() });
export type Manifest = z.infer<typeof Manifest>;

/** Writes the given parts of a folder as a gzipped tar file, which only its owner can read. */
export async function pack(folder: string, parts: string[], manifest: Manifest, file: string): Promise<void> {
  await writeFile(join(folder, MANIFEST), JSON.stringify(manifest));
  const archive = create({ cwd: folder, gzip: true, strict: true }, [MANIFEST, ...parts]);
  await pipeline(archive, createWriteStream(file, { mode: 0o600, flush: true }));
}

export async function unpack(file: string, folder: string): Promise<Manifest> {
  const filter = (path: string, entry: object): boolean =>
    [MANIFEST, ...PARTS].includes(path.split("/")[0] ?? "") &&
    "type" in entry &&
    (entry.type === "File" || entry.type === "Directory");
  const refuse = (why: string): never => {
    throw new UsageError(`Cannot restore ${shown(file)}, so nothing was changed. ${why}`);
  };
  await extract({ file, cwd: folder, filter, strict: true, preserveOwner: false }).catch((error: unknown) =>
    refuse(
      error instanceof Error && "syscall" in error
        ? `${messageOf(error)}.`
        : `It is damaged, or \`errand backup\` did not write it (${messageOf(error)}).`,
    ),
  );
  const written = await readFile(join(folder, MANIFEST), "utf8")
    .then(JSON.parse)
    .catch(() => refuse("`errand backup` did not write it."));
  return Manifest.safeParse(written).data ?? refuse("A newer errand wrote it. Restore it with that version.");
}
