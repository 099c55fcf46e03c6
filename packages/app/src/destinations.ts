import { accessSync, constants, existsSync, mkdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, UsageError } from "@errand/protocol";
import { shown } from "@errand/task";
import type { App } from "./app.ts";

// These find out, before anything is spent, whether the results can be written.

/** @param sources the real paths of the files that the task reads */
export function checkOutFolder(
  app: App,
  out: string | undefined,
  file: string | undefined,
  sources?: ReadonlySet<string>,
): void {
  if (!out) return;
  if (!file) {
    app.warn("The task names no output, so nothing is written under --out.");
    return;
  }
  const path = app.resolve(join(out, file));
  checkWritable("--out", path);
  if (existsSync(path) && sources?.has(realpathSync(path)))
    throw new UsageError(
      `--out: the output would replace ${shown(path)}, which the task reads. Choose another folder.`,
    );
}

export function checkRecordingFile(path: string): void {
  checkWritable("--record", path);
  if (existsSync(path) && !/^\s*$|"errand-recording"/.test(readFileSync(path, "utf8")))
    throw new UsageError(`--record: ${shown(path)} exists, and is not a recording. Choose another name.`);
}

export function checkWritable(flag: string, file: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (existsSync(file) && statSync(file).isDirectory()) throw new Error("it is a folder");
    accessSync(existsSync(file) ? file : dirname(file), constants.W_OK);
  } catch (cause) {
    throw new UsageError(`${flag}: cannot write ${shown(file)} (${messageOf(cause)}). Choose another place.`, {
      cause,
    });
  }
}
