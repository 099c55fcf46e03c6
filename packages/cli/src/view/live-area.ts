import { createLogUpdate } from "log-update";

/** Lines at the end of stderr that are drawn again in place. */
export function liveArea(): ReturnType<typeof createLogUpdate> {
  // Some terminals report no size, and nothing at all would be drawn on those.
  process.stderr.rows ||= 24;
  process.stderr.columns ||= 80;
  return createLogUpdate(process.stderr, { showCursor: true });
}
