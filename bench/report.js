import { CONTENDERS } from "./contenders/index.js";

/**
 * @typedef {object} Row
 * @property {string} figure
 * @property {Record<string, string>} cells by contender
 * @property {string} [target] errand's
 * @property {boolean} [isMet] undefined if what it is judged against did not run
 */

/** @type {(ms: number) => string} */
export const duration = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(2)} s`);

/** @type {(bytes: number) => string} */
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 2 : 0)} MB`;

/** @type {(ratio: number) => string} */
export const times = (ratio) => `${ratio.toFixed(2)}×`;

/**
 * Each contender's value as a multiple of one of theirs, where that one ran.
 * @param {string} figure
 * @param {Record<string, number>} values
 * @param {(value: number) => string} show
 * @param {number} [most] the target for errand's multiple
 * @param {string} [base]
 * @returns {Row}
 */
export function compared(figure, values, show, most, base = "bare") {
  const hasBase = base in values;
  const cell = (value) => (hasBase ? `${times(value / values[base])} (${show(value)})` : show(value));
  return {
    figure,
    cells: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, cell(value)])),
    target: `at most ${most}×`,
    isMet: hasBase && "errand" in values ? values.errand <= most * values[base] : undefined,
  };
}

/**
 * How a figure of errand's own grows with the work.
 * @param {string} figure
 * @param {number} from
 * @param {number} to
 * @param {(value: number) => string} show
 * @param {number} most
 * @returns {Row}
 */
export function grown(figure, from, to, show, most) {
  const errand = `${times(to / from)} (${show(from)} to ${show(to)})`;
  return { figure, cells: { errand }, target: `at most ${most}×`, isMet: to <= most * from };
}

/**
 * @param {Row[]} rows
 * @returns {string} Markdown, with a column for each contender that has a figure
 */
export function table(rows) {
  const names = Object.keys(CONTENDERS).filter((name) => rows.some(({ cells }) => name in cells));
  const head = ["", ...names.map((name) => CONTENDERS[name].title), "Target", ""];
  const body = rows.map(({ figure, cells, target = "", isMet }) => {
    const verdict = isMet === undefined ? "" : isMet ? "met" : "**missed**";
    return [figure, ...names.map((name) => cells[name] ?? ""), target, verdict];
  });
  const widths = head.map((title, column) => Math.max(3, title.length, ...body.map((row) => row[column].length)));
  const lines = [head, widths.map((width) => "-".repeat(width)), ...body];
  return lines.map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`).join("\n");
}
