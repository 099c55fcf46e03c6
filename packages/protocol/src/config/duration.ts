import parseDuration from "parse-duration";
import { z } from "zod";

const YEAR_MS = 365 * 24 * 3600_000;
const DURATION_FIX = "give a number with its unit, such as 90s, 30m or 2h";

/** Gives milliseconds. */
export const Duration = z
  .string({ error: DURATION_FIX })
  .regex(/^(\d+(\.\d+)? ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?) ?)+$/i, DURATION_FIX)
  .transform((text) => Math.round(parseDuration(text) ?? 0))
  .refine((ms) => ms > 0 && ms <= YEAR_MS, "give a time above zero, and of at most 365d");
