/** The most characters in one result. */
export const RESULT_LENGTH_MAX = 8_000_000;
/** The largest file that a module's tool may return. */
export const ATTACHMENT_BYTES_MAX = 48_000_000;
/** The largest message from an MCP server, which the guard holds in memory whole. */
export const MESSAGE_BYTES_MAX = 64 * 2 ** 20;
export const PROBLEM_LENGTH_MAX = 2000;
export const DESCRIPTION_LENGTH_MAX = 8000;

/** The time for a module to load, or for a server to finish its handshake or its list. */
export const START_MS = 15_000;
/** The time for what should be instant: a validation, `needsApproval` or a ping. */
export const ANSWER_MS = 10_000;
/** The time between aborting a call's `signal` and killing its process. */
export const GRACE_MS = 1000;

export const CHILDREN_MAX = 32;
/** So that a module whose calls hang leaves room for the others. */
export const CHILDREN_PER_MODULE_MAX = 16;
/** So that a burst of quick calls shares a few processes. */
export const CHILDREN_STARTING_MAX = 4;
export const CHILD_IDLE_MS = 60_000;
export const CHILD_HEAP_MB = 1024;
/** A process that uses more memory than this after a call takes no further call. */
export const CHILD_KEPT_BYTES_MAX = 512 * 2 ** 20;

/** With this many sources open, an idle source is closed to make way for a new source. */
export const SOURCES_KEPT_MAX = 32;
export const SOURCE_IDLE_MS = 600_000;
