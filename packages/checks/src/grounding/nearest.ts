import search from "approx-string-match";
import { show } from "../problems.ts";
import { isInsideWord } from "./boundaries.ts";
import { BREAK } from "./text.ts";

/** A looser match would point the model at some other value. */
const ERRORS_SHARE = 0.25;
const ERRORS_MAX = 30;
const PHRASE_LENGTH_MAX = 2000;
const OVERHANG_MAX = 20;
/** How much of a long value is shown before the first difference. */
const LEAD = 30;

/** A sentence that shows the text most like `phrase`, and where the two part, if any text is close. */
export function describeNearest(phrase: string, texts: string[]): string | undefined {
  const nearest = phrase.length <= PHRASE_LENGTH_MAX && findNearest(phrase, texts);
  if (!nearest || nearest === phrase) return undefined;
  let same = 0;
  while (phrase[same] === nearest[same]) same++;
  const shown = nearest.length > 2 * LEAD && same > LEAD ? `…${nearest.slice(same - LEAD).toWellFormed()}` : nearest;
  const [theirs = "", ours = ""] = [nearest, phrase].map((text) => Array.from(text.slice(same, same + 2))[0]);
  const mayLookAlike = theirs !== "" && ours !== "" && /[^ -~]/.test(theirs + ours) && theirs.isWellFormed();
  return `The nearest text is ${show(shown)}${mayLookAlike ? `, with ${spell(theirs)} for ${spell(ours)}` : ""}.`;
}

const spell = (character: string): string =>
  `${character} (U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")})`;

/** Lower case, with each character in its place. */
const folded = (text: string): string => text.replaceAll("İ", "I").toLowerCase();

function findNearest(phrase: string, texts: string[]): string | undefined {
  // A figure that is one digit off is another figure.
  let errorsMax = /\p{L}/u.test(phrase) ? Math.min(ERRORS_MAX, Math.floor(phrase.length * ERRORS_SHARE)) : 0;
  let nearest: string | undefined;
  for (const written of texts) {
    const text = written.replace(/[ \t\v]+/g, " ");
    const match =
      errorsMax < 0 ? undefined : search(folded(text), folded(phrase), errorsMax).find(isInOnePassage(text));
    if (!match) continue;
    let { start, end } = match;
    // An exact match was refused for what it leaves out, such as a sign.
    const isCut = text.slice(start, end) === phrase;
    const goesOn = (at: number, next: number): boolean =>
      isCut ? /\S/.test(text.charAt(next)) : isInsideWord(text, at);
    while (match.start - start < OVERHANG_MAX && goesOn(start, start - 1)) start--;
    while (end - match.end < OVERHANG_MAX && goesOn(end, end)) end++;
    nearest = text.slice(start, end).trim();
    errorsMax = match.errors - 1;
  }
  return nearest;
}

const isInOnePassage =
  (text: string) =>
  ({ start, end }: { start: number; end: number }): boolean =>
    !text.slice(start, end).includes(BREAK);
