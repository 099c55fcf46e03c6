import { availableParallelism } from "node:os";

export const MB = 1024 * 1024;

/** Of an output or an `equals` file. */
export const FILE_BYTES_MAX = 64 * MB;
export const RECORDS_MAX = 500_000;
export const NESTING_MAX = 128;
/** Of all inputs together, where a check reads them. */
export const INPUT_BYTES_MAX = 256 * MB;

/** A job with this much text waits for room among the other large jobs, and gets a thread that ends with it. */
export const LARGE_JOB_BYTES = 4 * MB;
/** The text of the large jobs that run at once. A job with more than this runs alone. */
export const LARGE_JOBS_BYTES_MAX = 48 * MB;

export const THREADS_MAX = Math.min(8, availableParallelism() + 2);
export const THREAD_HEAP_MB = 4096;
export const THREAD_YOUNG_MB = 24;
/** All threads but one end after this long without work. */
export const THREAD_IDLE_MS = 60_000;
export const DEADLINE_MS = 10_000;
export const DEADLINE_MS_PER_MB = 3000;
export const DEADLINE_MS_PER_ROW = 2;

/** How many fields a verdict names. */
export const FIELDS_LISTED_MAX = 20;
