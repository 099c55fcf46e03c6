import type { BuiltInOptions, ContextPolicy } from "@errand/protocol";
import { maskAtBreakEven, pressureOn, squeeze } from "./cutting.ts";

/**
 * The least share that masking must free. Once stubs and replies fill the window, a smaller gain would break the cache
 * at every step.
 */
const GAIN_MIN = 0.1;

/** Replaces old results with a stub that names the file which holds them. */
export const mask: ContextPolicy<BuiltInOptions> = (context) => {
  const { tokens, room, overflow, count } = context;
  const pressure = pressureOn(context);
  if (!pressure.pressed) {
    const turns = maskAtBreakEven(context);
    return turns && { turns };
  }
  const turns = squeeze(context, pressure);
  const gain = 1 - count(turns.slice(1)) / pressure.used;
  return overflow || tokens > room || gain >= GAIN_MIN ? { turns } : undefined;
};
