import { isDeepStrictEqual } from "node:util";
import { isBlank, type Json, parseExactObject, parseObject } from "./json.ts";

/** An unclosed string matches too. Otherwise each quote inside it would start another search to the end of the text. */
const STRING_OR_BRACE = /"[^"\\]*(?:\\.[^"\\]*)*"?|[{}]/g;

/**
 * Joins a call's arguments from the fragments of a stream. Some servers open with `{}`, some send the whole again at
 * the end, and some repeat everything so far in each fragment. Fragments that fit none of these patterns are simply
 * concatenated.
 */
export function joinArguments(fragments: string[]): string {
  const joined = fragments.join("");
  if (parseObject(joined)) return joined;
  const said = fragments.filter((fragment) => fragment !== "" && fragment !== "{}");
  const last = said.pop() ?? "";
  const isRestated = last.startsWith(said.join("")) || said.every((fragment) => last.startsWith(fragment));
  return soleObject(joined) ?? (isRestated && parseObject(last) ? last : joined);
}

/** Whether the later arguments only fill in an empty object, or say the same again. */
export function restates(earlier: string, later: string): boolean {
  const [before, after] = [earlier, later].map(parseExactObject);
  return before !== undefined && (isEmpty(before) || isDeepStrictEqual(before, after));
}

const isEmpty = (object: Json | undefined): boolean => object !== undefined && Object.keys(object).length === 0;

/**
 * Among several JSON objects in a row, finds the only one that is not empty or a repeat. Gives undefined if the objects
 * disagree.
 */
function soleObject(text: string): string | undefined {
  const objects = splitObjects(text);
  const [first = objects[0], ...others] = objects.filter((object) => !isEmpty(parseObject(object)));
  return first && parseObject(first) && others.every((other) => restates(first, other)) ? first : undefined;
}

function splitObjects(text: string): string[] {
  const objects: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of text.matchAll(STRING_OR_BRACE)) {
    if (token === "{") depth++;
    if (token !== "}" || --depth > 0) continue;
    objects.push(text.slice(start, index + 1));
    start = index + 1;
  }
  return [...objects, text.slice(start)].filter((object) => !isBlank(object));
}
