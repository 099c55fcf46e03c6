// Finds dates as people write them, so that 2026-02-13 is grounded by "13 February 2026" and by "13.02.2026".
import type { Passage } from "./text.ts";

const LANGUAGES = ["en-US", "en-GB", "de", "fr", "es", "it", "nl", "pt", "sv", "da", "nb", "pl"];
const NAME_FORMS = [{ month: "long", day: "numeric" }, { month: "short", day: "numeric" }, { month: "short" }] as const;
/** As in POSIX, the two-digit years 69 to 99 are in the twentieth century. */
const PIVOT_YEAR = 69;

const GAP = String.raw`[ \t]{1,3}`;
const SEPARATOR = String.raw`(?:[ \t]{0,3}[-/.,]?[ \t]{0,3})`;
const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th|er|º)?`;
const MONTH = String.raw`(?<name>\p{L}{3,12})`;

const FORMS = [
  String.raw`${DAY}${SEPARATOR}(?:(?:of|de)${GAP})?${MONTH}(?:\.?${SEPARATOR}(?:de${GAP})?(?<year>\d{4})|[- ](?<short>\d\d)(?![:,]\d))`,
  String.raw`${MONTH}\.?${GAP}${DAY}(?:,|,?${GAP})(?<year>\d{4})`,
  String.raw`(?<year>\d{4})(?<mark>[-/.])(?<month>\d{1,2})\k<mark>(?<day>\d{1,2})`,
  String.raw`(?<year>\d{4}) ?[年년] ?(?<month>\d{1,2}) ?[月월] ?(?<day>\d{1,2})`,
  String.raw`(?<day>\d{1,2})\. ?(?<month>\d{1,2})\. ?(?<year>\d{4})`,
  String.raw`(?<day>\d\d)\.(?<month>\d\d)\.(?<short>\d\d)`,
  String.raw`(?<first>\d{1,2})(?<mark>[-/])(?<second>\d{1,2})\k<mark>(?:(?<year>\d{4})|(?<short>\d\d))`,
].map((form) => new RegExp(String.raw`(?<![a-z\d]|\d[/.])${form}(?!\d|[-/.]\d\d?(?![\d:]|[-/.]\d))`, "giu"));

export const isIsoDate = (text: string): boolean => /^\d{4}-\d\d-\d\d$/.test(text);

type Order = "day first" | "month first";

interface WrittenDate {
  /** As in 2026-02-13. */
  date: string;
  passage: Passage;
  from: number;
  to: number;
}

/**
 * The dates in the passages of one input. 03/04/2026 has two readings, unless another date in the input, such as
 * 25/04/2026, shows the order.
 */
export function* datesIn(passages: Passage[]): Generator<WrittenDate> {
  const ambiguous: [Order, WrittenDate][] = [];
  const shown = new Set<Order>();
  for (const passage of passages) {
    for (const form of FORMS) {
      for (const { 0: written, index: from, groups = {} } of passage.text.matchAll(form)) {
        const place = { passage, from, to: from + written.length };
        const [only, other] = readingsOf(groups);
        if (only && other)
          for (const { order = "day first", date } of [only, other]) ambiguous.push([order, { date, ...place }]);
        else if (only) yield { date: only.date, ...place };
        if (only?.order && !other) shown.add(only.order);
      }
    }
  }
  for (const [order, found] of ambiguous) if (shown.size === 0 || shown.has(order)) yield found;
}

function readingsOf({
  day,
  month,
  name,
  first,
  second,
  year,
  short,
}: Record<string, string | undefined>): { date: string; order?: Order }[] {
  const fullYear = year ?? `${Number(short) < PIVOT_YEAR ? 20 : 19}${short}`;
  const reading = (month: unknown, day: unknown, order?: Order): { date: string; order?: Order }[] => {
    const [mm, dd] = [month, day].map((part) => `${part}`.padStart(2, "0"));
    return Number(mm) >= 1 && Number(mm) <= 12 && Number(dd) <= 31 ? [{ date: `${fullYear}-${mm}-${dd}`, order }] : [];
  };
  if (first === undefined) return reading(name ? monthNames().get(name.toLowerCase()) : month, day);
  if (Number(first) === Number(second)) return reading(first, second);
  return [...reading(second, first, "day first"), ...reading(first, second, "month first")];
}

let names: Map<string, number> | undefined;

/** Each month's names, long and short. Some languages have one form for a date, and another for the month alone. */
function monthNames(): Map<string, number> {
  if (names) return names;
  names = new Map();
  for (const language of LANGUAGES) {
    for (const form of NAME_FORMS) {
      const format = new Intl.DateTimeFormat(language, { ...form, timeZone: "UTC" });
      for (let month = 0; month < 12; month++) {
        const name = format.formatToParts(Date.UTC(2000, month)).find(({ type }) => type === "month")?.value;
        names.set(`${name}`.toLowerCase().replace(".", ""), month + 1);
      }
    }
  }
  return names;
}
