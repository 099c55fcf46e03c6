import { styleText } from "node:util";
import { inert } from "@errand/protocol";
import stringWidth from "fast-string-width";

/** Only one style is applied at a time, since Node 22.13 colours a pipe too when it is given a list. */
type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/** Plain where the stream is not a terminal, or NO_COLOR is set. */
export const paint = (style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string =>
  styleText(style, text, { stream });

export const print = (text: string): void => void process.stdout.write(`${text}\n`);

export const printJson = (value: unknown): void => print(inert(JSON.stringify(value, null, 2)));

export const tell = (text: string): void => void process.stderr.write(`${text}\n`);

export const warn = (text: string): void => tell(`${paint("yellow", "warning:", process.stderr)} ${inert(text)}`);

/** Columns from `rightFrom` up to `rightTo` are aligned to the right, as figures are. */
export function table(rows: string[][], rightFrom = Infinity, rightTo = Infinity): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, stringWidth(cell));
  }
  const pad = (cell: string, index: number): string => {
    const space = " ".repeat((widths[index] ?? 0) - stringWidth(cell));
    return index >= rightFrom && index < rightTo ? space + cell : cell + space;
  };
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

/** The first row is the heading. */
export const headedTable = (...layout: Parameters<typeof table>): string[] =>
  table(...layout).map((line, index) => (index === 0 ? paint("dim", line) : line));

export const printTable = (...layout: Parameters<typeof table>): void => print(headedTable(...layout).join("\n"));

export const paragraphs = (groups: string[][]): string =>
  groups
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");

export const localTime = (iso: string): string =>
  new Date(iso).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });

export interface JsonFlag {
  json?: boolean;
}

/** The exit code when all that is left waits for a person. */
export const EXIT_WAITING = 3;
