import type { BuiltInOptions, ContextPolicy } from "@errand/protocol";
import { maskBefore, pressureOn, recentFrom, squeeze } from "./cutting.ts";
import { mask } from "./mask.ts";
import { isLong, summarizeOld } from "./summary.ts";

/** Masks old results, which is free. It summarises only if the context is still too long after masking. */
export const auto: ContextPolicy<BuiltInOptions> = (context) => {
  const pressure = pressureOn(context);
  const masksSuffice = pressure.pressed
    ? pressure.isEnough(squeeze(context, pressure))
    : !isLong(context, maskBefore(context.turns, recentFrom(context)));
  return masksSuffice ? mask(context) : summarizeOld(context);
};
