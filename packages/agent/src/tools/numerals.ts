import { nestsPast, rawJSON } from "@errand/protocol";

export const NESTING_MAX = 100;
/** A double is told from its neighbours by this many digits. */
const DOUBLE_DIGITS = 17;

export type Reviver = (key: string, value: unknown, context?: { source?: string }) => unknown;

export const spellingOf = (number: unknown): string => JSON.stringify(number);

/** Keeps the spelling of a number that would lose it on its way to a string, such as a long id or 1.10. */
export const keepDigits: Reviver = (_, value, { source = "" } = {}) =>
  typeof value === "number" && `${value}` !== source ? rawJSON(source) : value;

/** Keeps as written only a number that no double stands for. A rounded id is somebody else's. */
export const keepUnrounded: Reviver = (_, value, { source = "" } = {}) => {
  if (typeof value !== "number" || `${value}` === source) return value;
  const [, whole] = /^(-?\d+)(\.0+)?$/.exec(source) ?? [];
  if (whole) return Number.isSafeInteger(value) || whole === `${value}` ? value : rawJSON(whole);
  const digits = digitsOf(source);
  const isKept = digits.length <= DOUBLE_DIGITS && digits === digitsOf(value.toPrecision(digits.length || 1));
  return isKept ? value : rawJSON(source);
};

/** The significant ones. */
const digitsOf = (number: string): string => /[1-9](\d*[1-9])?/.exec(number.replace(/e.*|\./gi, ""))?.[0] ?? "";

/** The value of a string that holds JSON, or else the string. */
export function unquote(text: string, reviver: Reviver = keepUnrounded): unknown {
  try {
    const value: unknown = JSON.parse(text, reviver);
    return nestsPast(value, NESTING_MAX) ? text : value;
  } catch {
    return text;
  }
}
