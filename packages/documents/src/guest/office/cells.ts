import { dateFromSerial, dateToSerial, format, getFormatFromId, getFormatInfo } from "numfmt";
import { child, childrenOf, type Element } from "./xml.ts";

export interface Sheet {
  name: string;
  isHidden: boolean;
  /** The rows that hold anything, with their numbers in the sheet. Cells run from column A to the last filled cell. */
  rows: { number: number; cells: (Cell | null)[] }[];
}

export interface Cell {
  /** As the sheet shows it. */
  text: string;
  /** A date's value is ISO 8601: a day, a time, or both. */
  value: string | number | boolean;
  /** Absent for plain text, numbers and booleans. A `formula` has no saved result, so its value is the formula. */
  type?: "date" | "error" | "formula";
}

const DAYS_FROM_1900_TO_1904 = 1462;
const GENERAL = "General";
/** Excel shows these two formats in the reader's own locale, so no form of them is the file's. */
const LOCAL_FORMATS: Record<string, string> = { 14: "yyyy-mm-dd", 22: "yyyy-mm-dd hh:mm" };

/** The text of a string item, without its phonetic guide. */
export function stringOf(item: Element | undefined): string {
  const runs = [item, ...childrenOf(item, "r")].map((run) => child(run, "t")?.text ?? "");
  return unescaped(runs.join(""));
}

const unescaped = (text: string): string =>
  text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

/** Reads cells with a workbook's shared strings, number formats and date system. */
export class CellReader {
  readonly #strings: string[];
  readonly #formats: { code: string; kind: string }[];
  readonly #dayOffset: number;

  constructor(strings: string[], styles: Element | undefined, is1904: boolean) {
    const own = childrenOf(child(styles, "numFmts"), "numFmt");
    const codes = new Map(own.map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]));
    this.#strings = strings;
    this.#dayOffset = is1904 ? DAYS_FROM_1900_TO_1904 : 0;
    this.#formats = childrenOf(child(styles, "cellXfs"), "xf").map(({ attributes: { numFmtId = "0" } }) => {
      const code = codes.get(numFmtId) || LOCAL_FORMATS[numFmtId] || getFormatFromId(Number(numFmtId)) || GENERAL;
      // A format in square brackets, such as [h]:mm, shows a length of time.
      return { code, kind: /\[(?:h+|m+|s+)\]/i.test(code) ? "duration" : getFormatInfo(code).type };
    });
  }

  read(cell: Element): Cell | null {
    const { t: type, s: style = "0" } = cell.attributes;
    const saved = child(cell, "v")?.text;
    const formula = child(cell, "f");
    if (type === "inlineStr") return textCell(stringOf(child(cell, "is")));
    if (formula && (saved === undefined || (saved === "" && type !== "str"))) {
      return { text: `=${formula.text}`, value: `=${formula.text}`, type: "formula" };
    }
    if (!saved) return null;
    if (type === "s") return textCell(this.#strings[Number(saved)] ?? "");
    if (type === "b")
      return /^(?:1|true)$/.test(saved) ? { text: "TRUE", value: true } : { text: "FALSE", value: false };
    if (type === "e") return { text: saved, value: saved, type: "error" };
    const number = type === "d" ? this.#serialOf(saved) : Number(saved);
    return type === "str" || !Number.isFinite(number)
      ? textCell(unescaped(saved))
      : this.#number(number, Number(style));
  }

  #serialOf(iso: string): number {
    const parts = (iso.includes("-") ? iso : `1900-01-01T${iso}`).match(/\d+(?:\.\d+)?/g)?.map(Number) ?? [];
    return (dateToSerial(parts) ?? Number.NaN) - (iso.includes("-") ? this.#dayOffset : 1);
  }

  #number(value: number, style: number): Cell {
    const { code, kind } = this.#formats[style] ?? { code: GENERAL, kind: "general" };
    // In a narrow column, General would round a long number. Excel keeps 15 digits.
    if (["general", "text", "error"].includes(kind)) return { text: `${Number(value.toPrecision(15))}`, value };
    const isDate = ["date", "datetime", "time"].includes(kind) && value >= 0;
    const serial = isDate ? value + this.#dayOffset : value;
    const text = format(code, serial, { nbsp: false, throws: false }).trim().replace(/ {2,}/g, " ");
    if (!isDate) return { text, value };
    const [year, month, day, ...clock] = dateFromSerial(serial).map((part) => `${part}`.padStart(2, "0"));
    const [date, time] = [`${year}-${month}-${day}`, clock.join(":")];
    const hasTime = time !== "00:00:00" || kind === "datetime";
    return { text, value: kind === "time" && value < 1 ? time : hasTime ? `${date}T${time}` : date, type: "date" };
  }
}

const textCell = (text: string): Cell | null => (text === "" ? null : { text, value: text });
