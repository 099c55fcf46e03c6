import { z } from "zod";

/** NATS's permissions name each stream, so there is a greatest number. */
export const JOURNAL_STREAMS_MAX = 16;

/** New runs are spread over the first `streams` streams. Older runs may be in any of the `created` streams. */
export const JournalLayout = z.object({ version: z.literal(1), streams: z.int().positive(), created: z.int() });
export type JournalLayout = z.infer<typeof JournalLayout>;

/** Stands in the first stream for a journal that is in another stream. */
export const JournalPlacement = z.object({ version: z.literal(1), stream: z.int().positive() });
export type JournalPlacement = z.infer<typeof JournalPlacement>;
