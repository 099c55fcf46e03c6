/** What a written number means if its decimal mark is a point, and if it is a comma. */
export interface Readings {
  point?: number;
  comma?: number;
}

export type Mark = keyof Readings;

// Thousands come in threes, or in the Indian manner: 12,34,567.
const WITH_POINT = /^(?:\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?(?:e[+-]?\d+)?$/i;
const WITH_COMMA = /^(?:\d+|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,\d+)?(?:e[+-]?\d+)?$/i;
const NUMBER_LENGTH_MAX = 400;

export function readingsOf(written: string): Readings {
  const digits = written.replace(/^[-+−]/, "");
  if (digits.length > NUMBER_LENGTH_MAX || !/^\.?\d/.test(digits)) return {};
  const sign = /^[-−]/.test(written) ? -1 : 1;
  const finite = (plain: string): number | undefined => (Number.isFinite(+plain) ? sign * +plain : undefined);
  return {
    point: WITH_POINT.test(digits) ? finite(digits.replace(/[,'’\s]/g, "")) : undefined,
    comma: WITH_COMMA.test(digits) ? finite(digits.replace(/[.'’\s]/g, "").replace(",", ".")) : undefined,
  };
}

/** Whether a whole number has more digits than a double keeps, as long ids do. */
export function losesDigits(written: string): boolean {
  if (!/^-?\d{16,}$/.test(written)) return false;
  const number = Number(written);
  return !Number.isFinite(number) || (String(number) !== written && BigInt(number) !== BigInt(written));
}
