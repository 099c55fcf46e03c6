import parseDuration from "parse-duration";
import { z } from "zod";

const YEAR_MS = 365 * 24 * 3600_000;
const DURATION_FIX = "give a number with its unit, such as 90s, 30m or 2h";
const RETENTION_FIX = "give a number with its unit, such as 12h or 30d, or leave the key out to keep every run";
const WRITTEN = /^(\d+(\.\d+)? ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?) ?)+$/i;

export const millisecondsOf = (duration: string): number => Math.round(parseDuration(duration) ?? 0);

/** Gives milliseconds. */
export const Duration = z
  .string({ error: DURATION_FIX })
  .regex(WRITTEN, DURATION_FIX)
  .transform(millisecondsOf)
  .refine((ms) => ms > 0 && ms <= YEAR_MS, "give a time above zero, and of at most 365d");

/** It stays text, as a config is parsed again when it crosses the bus. */
export const Retention = z
  .string({ error: RETENTION_FIX })
  .refine((text) => WRITTEN.test(text) && millisecondsOf(text) > 0, RETENTION_FIX)
  .refine((text) => !/M\b/.test(text), "M would mean minutes. Give months in days, such as 180d");
