import type { Block } from "../../text.ts";
import { mendHyphens } from "../layout/hyphens.ts";
import { layOut } from "../layout/index.ts";
import { shareOf } from "../layout/page.ts";
import { glyphsOf } from "./glyphs.ts";
import { Pdf } from "./pdf.ts";
import { phrasesOf } from "./phrases.ts";
import { Shapes } from "./shapes.ts";

/** A scan may bear this many characters of real text, such as a stamp or a page number. */
const STAMP_LENGTH_MAX = 200;
const OUTLINE_SEGMENTS_MIN = 500;

/** A page, counted from 1, that shows words which the PDF does not hold as text. `inches` is its longer side. */
export interface Scan {
  page: number;
  inches: number;
}

export async function readPdf(bytes: Uint8Array): Promise<{ pages: Block[][]; scans: Scan[] }> {
  const pdf = await Pdf.open(bytes);
  const { api } = pdf;
  const scans: Scan[] = [];
  const lastTable = { columns: [] };
  const pages = Array.from({ length: pdf.pages }, (_, at) =>
    pdf.withPage(at + 1, (page, boxes) => {
      const [width, height] = [api.FPDF_GetPageWidthF(page), api.FPDF_GetPageHeightF(page)];
      const area = width * height;
      const drawn = glyphsOf(pdf, page, boxes);
      const isGarbled = shareOf(drawn, ({ isUnknown }) => isUnknown) > 0.5 && !drawn.some(({ isSpaced }) => isSpaced);
      const glyphs = isGarbled ? [] : drawn;
      // The main direction comes first, then such text as a margin's note or a watermark.
      const directions = [...Map.groupBy(glyphs, ({ angle }) => angle)].sort((a, b) => b[1].length - a[1].length);
      const shapes = new Shapes(pdf, page, directions[0]?.[0] ?? 0);
      const { borders, imageArea, segments } = shapes;
      const isScan =
        glyphs.length === 0
          ? isGarbled || imageArea > area / 50 || segments > OUTLINE_SEGMENTS_MIN
          : glyphs.length < STAMP_LENGTH_MAX && imageArea > area / 2;
      if (isScan) scans.push({ page: at + 1, inches: Math.max(width, height) / 72 });
      return directions.flatMap(([, own], nth) =>
        nth === 0 ? layOut(phrasesOf(own, borders), shapes, lastTable) : layOut(phrasesOf(own, [])),
      );
    }),
  );
  return { pages: mendHyphens(pages), scans };
}
