export const TIME_MS = 20_000;
export const SEARCH_MS = 5_000;
/** Waiting for files is not the code's doing, so it has an allowance of its own. */
export const FETCH_MS = 120_000;
export const PARSE_MS = 120_000;
export const MEMORY_MB = 1024;

export const OUTPUT_CHARS_MAX = 8_000_000;
export const WRITTEN_BYTES_MAX = 128_000_000;
export const WRITTEN_FILES_MAX = 20_000;
export const ERROR_CHARS_MAX = 4_000;
export const MATCH_CHARS_MAX = 500;

export const CHILDREN_MAX = 8;
export const START_MS = 60_000;
export const IDLE_MS = 30_000;

/** For Python and bash. Threads count as processes. */
export const PROCESSES_MAX = 512;
export const PROGRAMS_MAX = 8;
export const SCRATCH_MB = 256;
export const OPEN_FILES_MAX = 1024;
/** Files and folders that one run may add to a disk. */
export const ENTRIES_MAX = 100_000;
