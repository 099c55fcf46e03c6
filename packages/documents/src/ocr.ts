import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { clip } from "@errand/protocol";
import { onPath } from "@errand/sandbox";
import { parsers, runJob } from "./jobs.ts";
import { OCR_MEMORY_MB } from "./limits.ts";
import type { Block } from "./text.ts";
import { damaged, UnreadableFile } from "./unreadable.ts";

/** tesseract's modes. Finding the layout copes with columns and turned pages, but loses lone digits, which one block keeps. */
const [FIND_LAYOUT, ONE_BLOCK] = ["1", "6"];
const SETTINGS = ["-c", "tessedit_create_tsv=1", "-c", "textord_tabfind_vertical_text=0"];
/** Pages are read side by side, and tesseract's own threads would only slow each other. */
const LIMITED = `ulimit -v ${OCR_MEMORY_MB * 1024} 2>/dev/null; OMP_THREAD_LIMIT=1 exec "$0" "$@"`;

export const findTesseract = (): string | undefined => onPath("tesseract")[0];

/**
 * The text that tesseract reads in one page of an image, and how many pages the image has. tesseract gets only pixels.
 * @throws UnreadableFile
 */
export async function recognise(
  tesseract: string,
  image: Uint8Array,
  fit: { page: number; side: number },
): Promise<{ blocks: Block[]; pages: number }> {
  const { bytes, rules, pages, isDamaged } = await runJob("greyImage", image, fit);
  if (isDamaged) throw damaged("part of the picture is missing");
  const read = (mode: string): Promise<Buffer> => runTesseract(realpathSync(tesseract), mode, bytes);
  const [first, second] = await Promise.all([read(FIND_LAYOUT), read(ONE_BLOCK)]);
  return { ...(await runJob("layOutScan", first, { second: second.toString(), rules })), pages };
}

async function runTesseract(program: string, mode: string, pixels: Uint8Array): Promise<Buffer> {
  const { ERRAND_OCR_LANGUAGES, TESSDATA_PREFIX: data } = process.env;
  const languages = ERRAND_OCR_LANGUAGES || "eng";
  const options = [...(data ? ["--tessdata-dir", data] : []), "-l", languages, "--psm", mode, ...SETTINGS];
  const needs = ["/bin/sh", program, resolve(program, "../../lib"), data || resolve(program, "../../share/tessdata")];
  const read = await parsers.pipe(
    { program: "/bin/sh", args: ["-c", LIMITED, program, "-", "-", ...options], needs },
    pixels,
  );
  if ("output" in read) return read.output;
  const fix = read.error.includes("Failed loading language")
    ? `Install tesseract's data for "${languages}", or correct ERRAND_OCR_LANGUAGES.`
    : "Check that tesseract works, or save a smaller copy of the file.";
  throw new UnreadableFile(`cannot be read by tesseract (${clip(read.error.split("\n")[0] ?? "", 200)}). ${fix}`);
}
