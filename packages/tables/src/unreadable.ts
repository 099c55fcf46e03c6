/** A file cannot be read as its format. The message says where, and how to mend it. */
export class Unreadable extends Error {}
