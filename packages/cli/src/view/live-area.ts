import type { createLogUpdate } from "log-update";

export type LiveArea = ReturnType<typeof createLogUpdate>;

// Loading the library takes a tenth of a short command's time, and only a terminal needs it.
const library = process.stderr.isTTY && process.env.TERM !== "dumb" ? await import("log-update") : undefined;

/** Lines at the end of stderr that are drawn again in place. Undefined if stderr is no terminal that can do that. */
export function liveArea(): LiveArea | undefined {
  if (!library) return undefined;
  // Some terminals report no size, and nothing at all would be drawn on those.
  process.stderr.rows ||= 24;
  process.stderr.columns ||= 80;
  return library.createLogUpdate(process.stderr, { showCursor: true });
}
