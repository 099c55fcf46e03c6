import type { createLogUpdate } from "log-update";

export type LiveArea = ReturnType<typeof createLogUpdate>;

// Loading these libraries takes a tenth of a short command's time, and only a terminal needs them.
const canDraw = process.stderr.isTTY && process.env.TERM !== "dumb";
const [library, wrapping] = canDraw ? await Promise.all([import("log-update"), import("wrap-ansi")]) : [];

/** Lines at the end of stderr that are drawn again in place. Undefined if stderr is no terminal that can do that. */
export function liveArea(): LiveArea | undefined {
  if (!library) return undefined;
  // Some terminals report no size, and nothing at all would be drawn on those.
  process.stderr.rows ||= 24;
  process.stderr.columns ||= 80;
  return library.createLogUpdate(process.stderr, { showCursor: true });
}

/** A text as the lines that it takes in a live area of this width. */
export const wrapLines = (text: string, columns: number): string[] =>
  (wrapping?.default(text, Math.max(1, columns), { hard: true, trim: false }) ?? text).split("\n");
