import { type Check, count, messageOf } from "@errand/protocol";
import type { LocatedElement } from "../dom.ts";
import { type Problems, show } from "../problems.ts";
import { isHtml, type TextFile } from "../records/format.ts";

export const NO_PAGE = "A `selector` needs an HTML input, and the task has none. Add one, or remove the selector.";
/** The pseudo-classes that look at text, and an escape, which could spell any of those. */
const MAY_READ_TEXT = /:(?:i?contains|empty|parent)|\\/i;

export async function checkCount(
  records: number,
  { min, max, selector }: Extract<Check, { kind: "count" }>,
  inputs: TextFile[],
  problems: Problems,
): Promise<void> {
  const found = `The output has ${count(records, "record")}`;
  if (min !== undefined && records < min) problems.add(`${found}, but needs at least ${min}.`);
  if (max !== undefined && records > max) problems.add(`${found}, but may have at most ${max}.`);
  if (selector === undefined) return;

  const pages = inputs.filter(isHtml).map(({ text }) => text);
  if (pages.length === 0)
    return problems.add(`No HTML page has been fetched, so ${show(selector)} has nothing to count.`);
  const matches = await countMatches(selector, pages);
  if (matches === records) return;
  problems.add(`${found}, but ${show(selector)} matches ${count(matches, "element")}. Give one record for each.`);
}

export async function countMatches(selector: string, pages: string[]): Promise<number> {
  let sum = 0;
  for (const page of pages) sum += (await select(selector, page)).length;
  return sum;
}

export async function select(
  selector: string,
  page: string,
  { withOffsets = false } = {},
): Promise<Partial<LocatedElement>[]> {
  const [{ load }, { parsePage }] = await Promise.all([import("cheerio/slim"), import("../dom.ts")]);
  try {
    // The library would take these for "nothing" and for "any child".
    if (/^\s*$|[>+~]\s*$/.test(selector)) throw new Error("it is incomplete");
    const document = parsePage(page, { withText: MAY_READ_TEXT.test(selector), withOffsets });
    return load(document).root().find(selector).toArray() as unknown as LocatedElement[];
  } catch (cause) {
    throw new Error(`Correct the CSS selector ${show(selector)}: ${messageOf(cause).trim()}`, { cause });
  }
}
