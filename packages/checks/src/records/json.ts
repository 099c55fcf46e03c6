import { clip } from "@errand/protocol";
// The package's main file loads its parts in a way that a bundler cannot follow.
import { printParseErrorCode, visit } from "jsonc-parser/lib/esm/main.js";
import { NESTING_MAX } from "../limits.ts";
import { losesDigits } from "../numbers.ts";
import { show, Unreadable } from "../problems.ts";

interface Options {
  /** Refuse whole numbers that a double cannot hold. */
  exact: boolean;
  /** Where the text stands, if it is one line of a JSONL file. */
  line?: number;
  /** Gains a description of each value that a later one with the same key hides. */
  skipped?: string[];
}

const ADVICE: Record<string, string> = {
  InvalidSymbol: "keys and text need double quotes, and nothing may stand around the JSON",
  InvalidCommentToken: "JSON has no comments",
  PropertyNameExpected: "a key in double quotes should be here; a comma may not come last",
  ValueExpected: "a value should be here; a comma may not come last",
  ColonExpected: "a colon should be here",
  CommaExpected: "a comma should be here",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "nothing may follow the first value",
  UnexpectedEndOfString: "the text has no closing quote; write a line break as \\n",
  InvalidCharacter: "tabs and other control characters must be escaped",
  InvalidEscapeCharacter: "write a backslash as \\\\",
};

/** Throws `Unreadable`, with the line and the column. */
export function parseJson(text: string, { exact, line, skipped }: Options): unknown {
  const refuse = (offset: number, reason: string): never => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    throw new Unreadable(`line ${line ?? lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${reason}`);
  };
  const keys = checkCeilings(text, exact, refuse);
  try {
    const value: unknown = JSON.parse(text);
    if (skipped && countKeys(value) < keys) skipped.push(describeRepeat(text, line));
    return value;
  } catch {
    if (text.trim() === "") throw new Unreadable("it is empty. Write [] if there are no records.");
    const invalid = (offset: number, advice: string): never => {
      const where = offset < text.length ? `at ${show(text.slice(offset, offset + 20))}` : "at its end";
      const oneLine = line === undefined ? "" : " Each line must hold one whole record.";
      return refuse(offset, `not valid JSON ${where}: ${advice}.${oneLine}`);
    };
    // V8 gives no position for some mistakes.
    visit(
      text,
      {
        onError: (code, offset) =>
          invalid(offset, ADVICE[printParseErrorCode(code)] ?? "a number or escape is malformed"),
      },
      { disallowComments: true },
    );
    return invalid(0, "it holds a character that JSON does not allow");
  }
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const inner = Object.values(value);
  return inner.reduce<number>((sum, one) => sum + countKeys(one), Array.isArray(value) ? 0 : inner.length);
}

function describeRepeat(text: string, line: number | undefined): string {
  const open: Set<string>[] = [];
  let description = "";
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, startLine) {
      if (open.at(-1)?.has(key))
        description ||= `line ${line ?? startLine + 1} repeats the key ${show(key)}, which hides its first value`;
      open.at(-1)?.add(key);
    },
  });
  return description;
}

/** @returns how many keys the text has */
function checkCeilings(text: string, exact: boolean, refuse: (offset: number, reason: string) => never): number {
  let keys = 0;
  const token = /[":[\]{}]|-?\d[\d.eE+-]*/g;
  let depth = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match;
    if (found === '"') token.lastIndex = closingQuote(text, match.index + 1, '"') + 1;
    else if (found === ":") keys++;
    else if (found === "]" || found === "}") depth--;
    else if (found === "[" || found === "{") {
      if (++depth > NESTING_MAX) refuse(match.index, `values may nest at most ${NESTING_MAX} deep.`);
    } else if (Math.abs(Number(found)) === Infinity || (exact && losesDigits(found))) {
      refuse(match.index, `${clip(found, 40)} is too large to keep exactly as a number. Write it as a string.`);
    }
  }
  return keys;
}

/** The index of the next `quote` that no backslash escapes, or the text's length. */
export function closingQuote(text: string, from: number, quote: string): number {
  let at = from;
  while (at < text.length && text[at] !== quote) at += text[at] === "\\" ? 2 : 1;
  return Math.min(at, text.length);
}
