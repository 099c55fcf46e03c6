import { UnreadableFile } from "../../unreadable.ts";
import { Archive } from "./archive.ts";
import type { Sheet } from "./cells.ts";
import { readSheets } from "./xlsx.ts";

export function readWorkbook(bytes: Uint8Array): { sheets: Sheet[] } {
  const archive = new Archive(bytes);
  const [main = ""] = archive.related("/", "officeDocument");
  const root = main.endsWith(".xml") ? archive.read(main) : undefined;
  if (root?.name !== "workbook") throw new UnreadableFile("is not an XLSX workbook. Save it as .xlsx.");
  return { sheets: readSheets(archive, main, root).map(({ name, isHidden, rows }) => ({ name, isHidden, rows })) };
}
