import { write } from "../../text.ts";
import { UnreadableFile } from "../../unreadable.ts";
import { Archive } from "./archive.ts";
import type { Sheet } from "./cells.ts";
import { readDocx } from "./docx.ts";
import { readSlides } from "./pptx.ts";
import { sheetSections } from "./sheet-text.ts";
import { readSheets } from "./xlsx.ts";
import type { Element } from "./xml.ts";

function open(bytes: Uint8Array): { archive: Archive; main: string; root: Element | undefined } {
  const archive = new Archive(bytes);
  const [main = ""] = archive.related("/", "officeDocument");
  if (main.endsWith(".bin")) throw new UnreadableFile("is in Excel's .xlsb format. Open it, and save it as .xlsx.");
  return { archive, main, root: main ? archive.read(main) : undefined };
}

export function readWorkbook(bytes: Uint8Array): { sheets: Sheet[] } {
  const { archive, main, root } = open(bytes);
  if (root?.name !== "workbook") throw new UnreadableFile("is not an XLSX workbook. Save it as .xlsx.");
  return { sheets: readSheets(archive, main, root).map(({ name, isHidden, rows }) => ({ name, isHidden, rows })) };
}

/** There is no `text` if the archive is no DOCX, XLSX or PPTX. `unsaved` counts the formulas that have no saved result. */
export function readOffice(bytes: Uint8Array): { text?: string; unsaved?: number } {
  const { archive, main, root } = open(bytes);
  if (root?.name === "document") return { text: write(readDocx(archive, main, root)) };
  if (root?.name === "presentation") return { text: write(readSlides(archive, main, root)) };
  if (root?.name !== "workbook") return {};
  const sheets = readSheets(archive, main, root);
  let unsaved = 0;
  for (const { cells } of sheets.flatMap(({ rows }) => rows)) {
    for (const cell of cells) if (cell?.type === "formula") unsaved++;
  }
  return { text: write(sheets.flatMap((sheet, at) => sheetSections(archive, sheet, at + 1))), unsaved };
}
