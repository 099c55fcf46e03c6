import type { InspectOptions } from "node:util";
import { libraries } from "./libraries.ts";
import { isFull, write } from "./output.ts";

const INSPECTION = { depth: 8 };

let indent = "";
const counts = new Map<string, number>();
const clocks = new Map<string, number>();

export function format(...values: unknown[]): string {
  if (values.length === 1 && typeof values[0] === "string") return values[0];
  return libraries.inspect().formatWithOptions(INSPECTION, ...values);
}

function log(...values: unknown[]): void {
  if (isFull()) return;
  const text = format(...values);
  write(`${indent ? text.replace(/^/gm, indent) : text}\n`);
}

function group(...label: unknown[]): void {
  if (label.length > 0) log(...label);
  indent += "  ";
}

function timeLog(label = "default", ...values: unknown[]): void {
  log("%s: %dms", label, Date.now() - (clocks.get(label) ?? Date.now()), ...values);
}

function table(data: unknown, only?: string[]): void {
  const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
  if (!isObject(data)) return void log(data);
  const entries = data instanceof Map ? [...data] : Object.entries(data instanceof Set ? [...data] : data);
  const rows = entries.map(([index, row]) => ({
    index,
    cells: new Map(Object.entries(isObject(row) ? row : { Values: row })),
  }));
  const columns = only ?? [...new Set(rows.flatMap(({ cells }) => [...cells.keys()]))];
  const show = (value: unknown): string => libraries.inspect().inspect(value, { breakLength: Infinity, compact: true });
  log(["(index)", ...columns].join(" | "));
  for (const { index, cells } of rows) {
    log([String(index), ...columns.map((column) => (cells.has(column) ? show(cells.get(column)) : ""))].join(" | "));
  }
}

export const console = {
  log,
  info: log,
  debug: log,
  warn: log,
  error: log,
  table,
  group,
  groupCollapsed: group,
  timeLog,
  timeEnd: timeLog,
  trace: (...values: unknown[]): void => log("Trace:", format(...values)),
  dir(value: unknown, options?: InspectOptions): void {
    log(libraries.inspect().inspect(value, { ...INSPECTION, ...options, colors: false }));
  },
  assert(holds: unknown, ...values: unknown[]): void {
    if (!holds) log(values.length > 0 ? `Assertion failed: ${format(...values)}` : "Assertion failed");
  },
  groupEnd(): void {
    indent = indent.slice(2);
  },
  count(label = "default"): void {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    log(`${label}: ${counts.get(label)}`);
  },
  countReset(label = "default"): void {
    counts.delete(label);
  },
  time(label = "default"): void {
    clocks.set(label, Date.now());
  },
  clear(): void {},
};
