import { nestsPast, rawJSON } from "@errand/protocol";

export const NESTING_MAX = 100;
/** This many significant digits identify any double. */
const DOUBLE_DIGITS = 17;

export type Reviver = (key: string, value: unknown, context?: { source?: string }) => unknown;

export const spellingOf = (number: unknown): string => JSON.stringify(number);

/** Keeps the spelling of a number that would lose it on its way to a string, such as a long id or 1.10. */
export const keepDigits: Reviver = (_, value, { source = "" } = {}) =>
  typeof value === "number" && `${value}` !== source ? rawJSON(source) : value;

/** Keeps the spelling only of a number that a double would round, since a rounded id names the wrong thing. */
export const keepUnrounded: Reviver = (_, value, { source = "" } = {}) => {
  if (typeof value !== "number" || `${value}` === source) return value;
  const [, whole] = /^(-?\d+)(\.0+)?$/.exec(source) ?? [];
  if (whole) return Number.isSafeInteger(value) || whole === `${value}` ? value : rawJSON(whole);
  const digits = digitsOf(source);
  const isKept = digits.length <= DOUBLE_DIGITS && digits === digitsOf(value.toPrecision(digits.length || 1));
  return isKept ? value : rawJSON(source);
};

/** A number's significant digits. */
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
