import type { Rule } from "../layout/page.ts";

const [INK_MAX, PAPER] = [170, 255];
/** As shares of the page's longer side: no letter's stroke is as long as a rule, and no rule is as thick as a band of colour. */
const [LENGTH_MIN, THICKNESS_MAX] = [1 / 55, 1 / 400];
const BLUR = 2;

/** Erases the lines of tables from grey pixels, since OCR reads them as letters. @returns the horizontal lines */
export function eraseRules(pixels: Uint8Array, width: number, height: number): Rule[] {
  const source = pixels.slice();
  const side = Math.max(width, height);
  const isInk = (at: number): boolean => (source[at] ?? PAPER) < INK_MAX;
  const erase = (lines: number, length: number, across: number, along: number): Rule[] => {
    const found: Rule[] = [];
    const beside = Math.ceil(side * THICKNESS_MAX) * across;
    for (let line = 0; line < lines; line++) {
      for (let end = 0, start = 0, thin = 0; end <= length; end++) {
        const at = line * across + end * along;
        if (end < length && isInk(at)) {
          if (!isInk(at - beside) && !isInk(at + beside)) thin++;
          continue;
        }
        if (end - start > side * LENGTH_MIN && thin > 0.7 * (end - start)) {
          found.push({ y: line, left: start, right: end });
          for (let one = at - (end - start) * along; one < at; one += along) {
            for (let offset = -BLUR; offset <= BLUR; offset++) pixels[one + offset * across] = PAPER;
          }
        }
        start = end + 1;
        thin = 0;
      }
    }
    return found;
  };
  erase(width, height, 1, width);
  return erase(height, width, width, 1);
}
