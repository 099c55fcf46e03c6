import { readFile } from "node:fs/promises";
import type { Sheet } from "@errand/documents";
import { UsageError } from "@errand/protocol";
import { requireFile, shown } from "./paths.ts";

/** Reads a workbook that holds an output or its answers. */
export async function readSheets(path: string): Promise<Sheet[]> {
  await requireFile(path);
  const { readWorkbook, UnreadableFile } = await import("@errand/documents");
  const bytes = await readFile(path).catch((cause: NodeJS.ErrnoException) => {
    throw new UsageError(`Cannot read ${shown(path)} (${cause.code}). Check its permissions.`, { cause });
  });
  return readWorkbook(bytes).catch((cause: unknown) => {
    throw cause instanceof UnreadableFile ? new UsageError(`${shown(path)} ${cause.message}`, { cause }) : cause;
  });
}
