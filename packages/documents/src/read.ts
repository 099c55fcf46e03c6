import { availableParallelism } from "node:os";
import { clip, count, digest } from "@errand/protocol";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import pMap from "p-map";
import type { Scan } from "./guest/pdf/read.ts";
import { runJob } from "./jobs.ts";
import { type Kind, kindOf, promisedBy } from "./kinds.ts";
import { OCR_DPI, OCR_SIDE_PIXELS, TEXT_CHARS_MAX } from "./limits.ts";
import { findTesseract, recognise } from "./ocr.ts";
import { renderPage } from "./pages.ts";
import { type Block, flatten, type Section, write } from "./text.ts";
import { damaged, notWhatItsNameSays } from "./unreadable.ts";

export interface Reading {
  /** Absent if the file is no document, or is an image in which nothing was read. */
  text?: string;
  /** Says what the text lacks, and how to mend that. It follows the file's name. */
  gap?: string;
}

const INSTALL = "Install tesseract (on Debian: apt install tesseract-ocr).";

/** A file's pages are large while they wait for OCR, so only as many files are begun as can be worked on. */
const inTurn = pLimit(availableParallelism());

/** A batch, or a task that is checked and then run, has the same files again and again. */
const readings = new LRUCache<string, Reading, () => Promise<Reading>>({
  maxSize: TEXT_CHARS_MAX,
  sizeCalculation: ({ text = "" }) => text.length + 1000,
  ignoreFetchAbort: true,
  fetchMethod: (_key, _stale, { context }) => context(),
});

/**
 * The text of a PDF, DOCX, XLSX or PPTX, which is told by its content. With `images`, OCR reads an image too.
 * @throws UnreadableFile
 */
export async function readDocument(bytes: Uint8Array, name: string, { images = false } = {}): Promise<Reading> {
  const kind = kindOf(bytes, name);
  if (!kind || (kind === "image" && !images)) return {};
  const tesseract = kind === "office" ? undefined : findTesseract();
  const key = `${digest(bytes)} ${tesseract} ${process.env.ERRAND_OCR_LANGUAGES}`;
  const reading = await readings.forceFetch(key, { context: () => inTurn(() => READERS[kind](bytes, tesseract)) });
  if (kind === "office" && reading.text === undefined && promisedBy(name)) throw notWhatItsNameSays(promisedBy(name));
  return reading;
}

const READERS: Record<Kind, (bytes: Uint8Array, tesseract: string | undefined) => Promise<Reading>> = {
  async office(bytes) {
    const { text, unsaved } = await runJob("readOffice", bytes);
    if (!unsaved) return { text };
    const formulas = count(unsaved, "formula");
    return { text, gap: `has ${formulas} with no saved result. Open it in a spreadsheet program, and save it again.` };
  },

  async image(bytes, tesseract) {
    if (!tesseract) return { gap: `is an image, and cannot ground anything without OCR. ${INSTALL}` };
    const pages: Block[][] = [];
    for (let page = 1, last = 1; page <= last; page++) {
      const read = await recognise(tesseract, bytes, { page, side: OCR_SIDE_PIXELS });
      pages.push(read.blocks);
      last = read.pages;
    }
    if (!flatten(pages.flat()))
      return { gap: "is an image in which tesseract reads no text, so it cannot ground anything." };
    return { text: write(pages.map((blocks, at) => recognised(at + 1, blocks))) };
  },

  async pdf(bytes, tesseract) {
    if (isCutShort(bytes)) throw damaged("it is cut short");
    const { pages, scans } = await runJob("readPdf", bytes);
    const sections = pages.map((blocks, at): Section => ({ mark: `Page ${at + 1}`, blocks }));
    const readScan = async ({ page, inches }: Scan): Promise<void> => {
      const side = Math.min(OCR_SIDE_PIXELS, Math.round(inches * OCR_DPI));
      const { blocks: own } = sections[page - 1] as Section;
      const image = tesseract && (await renderPage(bytes, page, side));
      const blocks = image ? (await recognise(tesseract, image.bytes, { page: 1, side })).blocks : [];
      // A page's own text is exact, so it stays unless OCR finds much more.
      if (flatten(blocks).length > 1.5 * flatten(own).length) sections[page - 1] = recognised(page, blocks);
      else if (!tesseract) sections[page - 1] = { mark: `Page ${page}, a scan that was not read`, blocks: own };
    };
    await pMap(scans, readScan, { concurrency: availableParallelism() });
    const text = write(sections);
    if (!tesseract && scans.length > 0) {
      const which = `has scanned pages (${clip(scans.map(({ page }) => page).join(", "), 60)})`;
      const what = scans.length === pages.length ? "is a scan, and" : `${which}, which`;
      return { text, gap: `${what} cannot ground anything without OCR. ${INSTALL}` };
    }
    return sections.some(({ blocks }) => flatten(blocks))
      ? { text }
      : { text, gap: "has no text, so it cannot ground anything." };
  },
};

const recognised = (page: number, blocks: Block[]): Section => ({ mark: `Page ${page}, read by OCR`, blocks });

/** PDFium reads what it can of a download that broke off, and does not say that the rest is missing. */
function isCutShort(pdf: Uint8Array): boolean {
  const bytes = Buffer.from(pdf.buffer, pdf.byteOffset, pdf.length);
  return bytes.includes(
    " 0 obj",
    Math.max(0, ...["%%EOF", "startxref", "trailer"].map((end) => bytes.lastIndexOf(end))),
  );
}
