import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { clip } from "@errand/protocol";
import { onPath } from "@errand/sandbox";
import { parsers, runJob } from "./jobs.ts";
import { OCR_MEMORY_MB, OCR_SIDE_PIXELS } from "./limits.ts";
import type { Block } from "./text.ts";
import { damaged, UnreadableFile } from "./unreadable.ts";

export const findTesseract = (): string | undefined => onPath("tesseract")[0];

/**
 * The text that tesseract reads in one page of an image, and how many pages the image has. tesseract gets only pixels.
 * @throws UnreadableFile
 */
export async function recognise(
  tesseract: string,
  image: Uint8Array,
  page = 1,
): Promise<{ blocks: Block[]; pages: number }> {
  const { bytes, rules, pages, isDamaged } = await runJob("greyImage", image, { page, side: OCR_SIDE_PIXELS });
  if (isDamaged) throw damaged("part of the picture is missing");
  const program = realpathSync(tesseract);
  const { ERRAND_OCR_LANGUAGES: languages = "eng", TESSDATA_PREFIX: data } = process.env;
  const options = [
    "-l",
    languages,
    "--psm",
    "1",
    "-c",
    "tessedit_create_tsv=1",
    "-c",
    "textord_tabfind_vertical_text=0",
    ...(data ? ["--tessdata-dir", data] : []),
  ];
  // Pages are read side by side, and tesseract's own threads would only slow each other.
  const limits = `ulimit -v ${OCR_MEMORY_MB * 1024}; OMP_THREAD_LIMIT=1 exec "$0" "$@"`;
  const needs = ["/bin/sh", program, resolve(program, "../../lib"), resolve(program, "../../share/tessdata")];
  const read = await parsers.pipe(
    { program: "/bin/sh", args: ["-c", limits, program, "-", "-", ...options], needs: data ? [...needs, data] : needs },
    bytes,
  );
  if ("output" in read) return { ...(await runJob("layOutScan", read.output, rules)), pages };
  const fix = read.error.includes("Failed loading language")
    ? `Install tesseract's data for "${languages}", or correct ERRAND_OCR_LANGUAGES.`
    : "Check that tesseract works, or save a smaller copy of the file.";
  throw new UnreadableFile(`cannot be read by tesseract (${clip(read.error.split("\n")[0] ?? "", 200)}). ${fix}`);
}
