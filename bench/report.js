import { CONTENDERS } from "./contenders/index.js";
import { median } from "./measure.js";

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
 * The ratio of two medians, with the least and the greatest ratio within one round.
 * @param {number[]} samples
 * @param {number[]} base
 * @param {(value: number) => string} show
 * @returns {string}
 */
export function multiple(samples, base, show) {
  const ratios = samples.map((sample, round) => sample / base[round]).sort((a, b) => a - b);
  const range = ratios.length > 1 && samples !== base ? `${ratios[0].toFixed(2)} to ${ratios.at(-1).toFixed(2)}; ` : "";
  return `${times(median(samples) / median(base))} (${range}${show(median(samples))})`;
}

/**
 * Each contender's samples as a multiple of one contender's, where that contender ran.
 * @param {string} figure
 * @param {Record<string, number[]>} samples
 * @param {(value: number) => string} show
 * @param {number} [most] the target for errand's multiple
 * @param {string} [baseName]
 * @returns {Row}
 */
export function compared(figure, samples, show, most, baseName = "bare") {
  const { errand, [baseName]: base } = samples;
  const cell = (own) => (base ? multiple(own, base, show) : show(median(own)));
  return {
    figure,
    cells: Object.fromEntries(Object.entries(samples).map(([name, own]) => [name, cell(own)])),
    target: `at most ${most}×`,
    isMet: base && errand && median(errand) <= most * median(base),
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
