export const MARKER = /\[\^([^\s[\]]+)\]/g;

/** A full stop, with the closing marks and the markers that follow it. */
const ENDING = /(?:[.!?…](?=[\s"'”’»)[])|[。！？])["'”’»)」]*(?:[\s,]*\[\^[^\s[\]]+\])*\s*/g;
const ABBREVIATION =
  /(?:^|[\s(])(?:\p{Lu}|(?:\p{L}\.)+\p{L}|Mrs?|Ms|Dr|Prof|St|Mt|Inc|Ltd|Co|Corp|Dept|vs|cf|incl|excl)$/u;
const ABBREVIATION_BEFORE_FIGURE =
  /\b(?:Nos?|Nr|Rs|[Aa]pprox|ca?|[Ee]st|[Mm]ax|[Mm]in|avg|pp?|[Ff]ig|[Vv]ol|Art|Sec|Jan|Feb|Mar|Apr|Ju[nl]|Aug|Sept?|Oct|Nov|Dec)$/;
const LOOK_BACK = 12;

/** Labels match in any letter case. */
export const labelOf = (written: string): string => written.toLowerCase();

export const markersIn = (text: string): string[] =>
  Array.from(text.matchAll(MARKER), ([, label = ""]) => labelOf(label));

/** `Intl.Segmenter` would end a sentence at "Dr." and inside a marker, and would not end one before a figure. */
export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: ending, index } of text.matchAll(ENDING)) {
    const end = index + ending.length;
    const [before, next] = [text.slice(Math.max(0, index - LOOK_BACK), index), text.charAt(end)];
    const isAbbreviation =
      ABBREVIATION.test(before) || (ABBREVIATION_BEFORE_FIGURE.test(before) && /[\d\p{Sc}]/u.test(next));
    const goesOn = /[\p{Ll},;:]/u.test(next) || (ending.trim() === "." && isAbbreviation);
    if (goesOn || (start === 0 && /^[\d.]{1,5}$/.test(text.slice(0, index)))) continue;
    sentences.push(text.slice(start, end));
    start = end;
  }
  return [...sentences, text.slice(start)].map((sentence) => sentence.trim()).filter(Boolean);
}
