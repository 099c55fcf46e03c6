import type { Span } from "../layout/page.ts";
import type { CheckBox, Pdf } from "./pdf.ts";

/** A character, placed as if its page were turned to make it upright. */
export interface Glyph extends Span {
  text: string;
  y: number;
  size: number;
  /** By how many degrees the text is turned from the page's own axes, anticlockwise. */
  angle: number;
  /** The PDF draws a space before it. */
  isSpaced: boolean;
  /** Its font does not say which character it is. */
  isUnknown: boolean;
}

/** PDFium's code for a hyphen at the end of a line, and the bullets of the fonts Symbol and Wingdings. */
const CHARACTERS = new Map([
  [2, "-"],
  [0xf0b7, "•"],
  [0xf0a7, "•"],
]);
/** Ligatures, the presentation forms of Arabic, and the radicals that some fonts give for Chinese characters. */
const COMPATIBLE = /[\ufb00-\ufdff\ufe70-\ufefc\u2e80-\u2fdf]/;

/** Gives a point of the page as a glyph at `angle` has it. */
export function turn(angle: number, x: number, y: number): [x: number, y: number] {
  if (angle === 0) return [x, -y];
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  return [x * cos + y * sin, x * sin - y * cos];
}

/** The characters within a page's edges, in the order in which they are drawn. */
export function glyphsOf(pdf: Pdf, page: number, boxes: CheckBox[]): Glyph[] {
  const { api, scratch } = pdf;
  api.FPDF_GetPageBoundingBox(page, scratch);
  const [west = 0, north = 0, east = 0, south = 0] = pdf.floats(4);
  const textPage = api.FPDFText_LoadPage(page);
  const glyphs: Glyph[] = [];
  let [object, angle, fontSize, isSpaced] = [0, 0, 0, false];
  for (let at = 0, count = api.FPDFText_CountChars(textPage); at < count; at++) {
    const code = api.FPDFText_GetUnicode(textPage, at);
    const character = CHARACTERS.get(code) ?? String.fromCodePoint(code > 0 && code <= 0x10ffff ? code : 0xfffd);
    // A space that does not break is kept, since it may part the thousands of a number.
    if (/[^\S\u00a0\u202f]/.test(character)) {
      isSpaced ||= !api.FPDFText_IsGenerated(textPage, at);
      continue;
    }
    if (object !== api.FPDFText_GetTextObject(textPage, at)) {
      object = api.FPDFText_GetTextObject(textPage, at);
      api.FPDFText_GetMatrix(textPage, at, scratch);
      const [a = 1, b = 0, c = 0, d = 1] = pdf.floats(4);
      const written = api.FPDFText_GetFontSize(textPage, at);
      angle = (Math.round((Math.atan2(b, a) * 36) / Math.PI) * 5 + (written < 0 ? 540 : 360)) % 360;
      fontSize = Math.abs(written) * Math.hypot(c, d);
    }
    api.FPDFText_GetLooseCharBox(textPage, at, scratch);
    const [x0 = 0, y1 = 0, x1 = 0, y0 = 0] = pdf.floats(4);
    if (x1 < west || x0 > east || y1 < south || y0 > north) continue;
    if (boxes.some(({ x, y, size }) => Math.hypot((x0 + x1) / 2 - x, (y0 + y1) / 2 - y) < size / 2)) continue;
    api.FPDFText_GetCharOrigin(textPage, at, scratch, scratch + 8);
    const [left, y] = turn(angle, api.pdfium.getValue(scratch, "double"), api.pdfium.getValue(scratch + 8, "double"));
    const [middle] = turn(angle, (x0 + x1) / 2, (y0 + y1) / 2);
    // A font of drawn shapes has a scale of its own.
    const height = angle % 180 === 90 ? x1 - x0 : y1 - y0;
    const size = Math.max(0.1, height > fontSize * 3 || (fontSize > height * 12 && height > 0) ? height : fontSize);
    const isUnknown = api.FPDFText_HasUnicodeMapError(textPage, at) === 1;
    const text = COMPATIBLE.test(character) ? character.normalize("NFKC") : character;
    glyphs.push({ text, left, right: Math.max(left, 2 * middle - left), y, size, angle, isSpaced, isUnknown });
    isSpaced = false;
  }
  api.FPDFText_ClosePage(textPage);
  for (const { x, y, size, isChecked } of boxes) {
    const place = { left: x - size / 3, right: x + size / 3, y: -y + size / 4, size, angle: 0 };
    glyphs.push({ ...place, text: isChecked ? "☒" : "☐", isSpaced: true, isUnknown: false });
  }
  return glyphs;
}
