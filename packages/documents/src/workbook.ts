import type { Cell, Sheet } from "./guest/office/cells.ts";
import { runJob } from "./jobs.ts";
import { kindOf } from "./kinds.ts";

export type { Cell, Sheet };

/**
 * The worksheets of an XLSX file, in the order of their tabs.
 * @throws UnreadableFile
 */
export async function readWorkbook(bytes: Uint8Array): Promise<Sheet[]> {
  // This names a password or an old format, which the parser would take for damage.
  kindOf(bytes);
  const { sheets } = await runJob("readWorkbook", bytes);
  return sheets;
}
