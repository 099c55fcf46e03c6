import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { nameOf } from "@errand/analysis/compare/variants";
import { digest, type Recording, UsageError, type Variant } from "@errand/protocol";
import { readRecording, shown } from "@errand/task";

const NAME_LENGTH_MAX = 120;

const inOrder = new Intl.Collator("en", { numeric: true }).compare;

/** Folders that users have recorded depend on this giving the same name for ever. */
function folderOf(root: string, variant: Variant): string {
  const name = nameOf(variant).replaceAll(/[^\w=,.+-]/gu, (character) =>
    Buffer.from(character).toString("hex").toUpperCase().replaceAll(/../g, "%$&"),
  );
  return join(
    root,
    name.length > NAME_LENGTH_MAX ? `${name.slice(0, NAME_LENGTH_MAX)}-${digest(name).slice(0, 8)}` : name,
  );
}

export const recordingPath = (root: string, variant: Variant, attempt: number): string =>
  join(folderOf(root, variant), `${attempt}.json`);

export function listRecordings(root: string, variant: Variant): string[] {
  const folder = folderOf(root, variant);
  const names = existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : [];
  return names
    .filter((name) => /^[^.].*\.json$/.test(name))
    .sort(inOrder)
    .map((name) => join(folder, name));
}

export async function readRecordings(root: string, variant: Variant): Promise<Recording[]> {
  const paths = listRecordings(root, variant);
  if (paths.length > 0) return Promise.all(paths.map(readRecording));
  if (!existsSync(root))
    throw new UsageError(`--replay: there is no folder ${root}. Check the path and the working folder.`);
  throw new UsageError(
    `--replay: there is no recording for ${nameOf(variant)}, such as ${shown(recordingPath(root, variant, 1))}. ` +
      "Give a folder that `errand compare --record` wrote, with the same --vary.",
  );
}
