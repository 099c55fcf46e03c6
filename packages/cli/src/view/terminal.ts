import { styleText } from "node:util";
import stringWidth from "string-width";

/** Control characters but tab and newline, and those that reorder a line. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u202A-\u202E\u2066-\u2069]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text from a user, a model or a page stays text: it cannot move the cursor or retitle the window. */
export const inert = (text: string): string => text.replaceAll("\r\n", "\n").replace(UNSAFE, escaped);

export const oneLine = (text: string): string => inert(text.replaceAll(/\s+/g, " ").trim());

/** One at a time: given a list, Node 22.13 paints a pipe too. */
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

export function duration(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(1)}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${Math.floor(seconds % 60)}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** The first row is the heading. */
export function printTable(...layout: Parameters<typeof table>): void {
  const [head = "", ...lines] = table(...layout);
  print([paint("dim", head), ...lines].join("\n"));
}

export const localTime = (iso: string): string =>
  new Date(iso).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
