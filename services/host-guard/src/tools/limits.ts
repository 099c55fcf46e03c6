/** Characters of one result. */
export const RESULT_LENGTH_MAX = 8_000_000;
/** Of one message from an MCP server, which the guard holds whole. */
export const MESSAGE_BYTES_MAX = 64 * 2 ** 20;
export const PROBLEM_LENGTH_MAX = 2000;
export const DESCRIPTION_LENGTH_MAX = 8000;

/** For a module to load, or a server to finish its handshake or its list. */
export const START_MS = 15_000;
/** For what should take no time: a validation, `needsApproval`, a ping. */
export const ANSWER_MS = 10_000;
/** Between aborting a call's `signal` and ending its process. */
export const GRACE_MS = 1000;

export const CHILDREN_MAX = 32;
/** So that a module whose calls hang leaves room for the others. */
export const CHILDREN_PER_MODULE_MAX = 16;
/** So that a burst of quick calls shares a few processes. */
export const CHILDREN_STARTING_MAX = 4;
export const CHILD_IDLE_MS = 60_000;
export const CHILD_HEAP_MB = 1024;
/** A process that holds more after a call takes no other. */
export const CHILD_KEPT_BYTES_MAX = 512 * 2 ** 20;

/** Beyond this many, an idle source makes way for a new one. */
export const SOURCES_KEPT_MAX = 32;
export const SOURCE_IDLE_MS = 600_000;
