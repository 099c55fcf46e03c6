import { plain } from "../grounding/text.ts";
import { MARKER } from "./sentences.ts";

export interface Quote {
  /** The source's name, as the footnote gives it. */
  source: string;
  text: string;
}

const CLOSING_MARKS: Record<string, string> = {
  '"': '"”',
  "“": '”"',
  "„": "“”",
  "«": "»",
  "'": "'",
  "‘": "’",
  "「": "」",
};
const OPENING = /(?<=^|[\s:,;])["“„«'‘「]/;
/** A place in the source, such as "p. 3". It is allowed, and not checked. */
const LOCATOR = String.raw`(?:[\s,]+\(?|\(|^)(?:pp?\.|pages?|lines?|section|§) ?\d[\d.–-]*\)?`;
const AFTER_NAME = new RegExp(String.raw`(?:${LOCATOR})?[\s:,–—-]*$`, "i");
const AFTER_QUOTE = new RegExp(String.raw`^(?:${LOCATOR})?[\s.,;…/]*(?:and )?`, "i");
const QUOTATION = /(?<=^|[\s(])["“](?=\S)([^"“”]+)["”]/g;
/** Fewer words in quotation marks may be a term or a name. */
const QUOTATION_WORDS_MIN = 4;

/**
 * Reads `report.md: "one quote", "another"; notes.md: "a third"`. A quote may hold quotation marks, so it ends only
 * where the footnote ends or another quote starts.
 * @returns undefined if the footnote has another form, or says anything more
 */
export function quotesOf(footnote: string, isSource: (name: string) => boolean): Quote[] | undefined {
  const quotes: Quote[] = [];
  let source = "";
  for (let rest = plain(footnote).trim(); rest !== ""; ) {
    const opening = openingOf(rest);
    source = opening?.name || source;
    if (!opening || source === "") return undefined;
    const { body, closingMarks } = opening;
    const restAfter = (at: number): string => body.slice(at + 1).replace(AFTER_QUOTE, "");
    const end = body.split("").findIndex((character, at) => {
      if (!closingMarks.includes(character)) return false;
      const next = openingOf(restAfter(at));
      const isParted = /[\s.,;]/.test(body.charAt(at + 1));
      return restAfter(at) === "" || (isParted && next !== undefined && (next.name === "" || isSource(next.name)));
    });
    const text = body.slice(0, end).trim();
    if (end < 0 || !/[\p{L}\p{N}]/u.test(text)) return undefined;
    quotes.push({ source, text });
    rest = restAfter(end);
  }
  return quotes.length > 0 ? quotes : undefined;
}

/** The stretches that a sentence itself puts in quotation marks, without the punctuation that the sentence may have added. */
export function quotationsIn(sentence: string): string[] {
  return [...plain(sentence.replace(MARKER, "")).matchAll(QUOTATION)]
    .flatMap(([, words = ""]) => words.split(/…|\.\.\.|\[[^\]]*\]|\ufffc/))
    .map((words) => words.replace(/^[\s.,;:]+|[\s.,;:!?]+$/g, ""))
    .filter((words) => words.split(" ").length >= QUOTATION_WORDS_MIN);
}

function openingOf(text: string): { name: string; closingMarks: string; body: string } | undefined {
  const found = OPENING.exec(text);
  if (!found) return undefined;
  return {
    name: text.slice(0, found.index).replace(AFTER_NAME, ""),
    closingMarks: CLOSING_MARKS[found[0]] ?? "",
    body: text.slice(found.index + 1),
  };
}
