import { runJob } from "./jobs.ts";

/**
 * One page of a PDF, counted from 1, as a PNG whose longer side has `side` pixels. `pages` is how many the PDF has.
 * @throws UnreadableFile also if there is no such page
 */
export function renderPage(
  pdf: Uint8Array,
  page: number,
  side: number,
): Promise<{ bytes: Uint8Array; width: number; height: number; pages: number }> {
  return runJob("renderPage", pdf, { page, side });
}
