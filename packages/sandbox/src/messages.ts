import type { FileTraits } from "@errand/protocol";

export interface Traits extends FileTraits {
  binary?: boolean;
  /** The file is in a mount, or is the text of another file. */
  readOnly?: boolean;
}

/** Paths with their sizes in bytes. */
export type Listing = [path: string, size: number, traits?: Traits][];

export type SandboxJob =
  | { kind: "run"; code: string; path: string | undefined; files: Listing; folders?: string[]; mounts?: string[] }
  | { kind: "call"; code: string; path: string; argument: unknown }
  | { kind: "search"; pattern: string; files: Listing; most: number; around: number }
  | ProgramJob
  | CellJob;

/** What `llm()` or `delegate()` gives the code that called it. */
export type CallAnswer = { value?: unknown; error?: string };

/**
 * One stretch of a session's cell. It starts with the cell's `code` or with the `answers` to its calls, and ends when the
 * cell does or when the cell waits for more calls. `files` and `gone` are what has changed since the last stretch.
 */
export interface CellJob {
  kind: "cell";
  code?: string;
  answers?: CallAnswer[];
  files: Listing;
  gone: string[];
  folders: string[];
  mounts: string[];
}

/** Python or bash. With `keep`, the files that it changed are sent back. */
export interface ProgramJob {
  kind: "program";
  language: "python" | "bash";
  code: string;
  path?: string;
  cwd?: string;
  keep: boolean;
  files: Listing;
  folders?: string[];
}

/** Where a program finds its files, and what errand adds. */
export const WORKSPACE = "/workspace";
export const SUPPORT = "/errand";
/** Where code finds the texts of files. The folder is outside a program's workspace, and unlisted in JavaScript's. */
export const TEXTS = "/.text";
/** The argument that makes a child run one program, and no isolates. */
export const RUN_PROGRAM = "program";
/** The argument that makes a child run errand's own parsers, and no model's code. */
export const RUN_PARSERS = "parsers";

/** What a child tells its owner. The owner sends only jobs, and the texts (`read`) or bytes (`load`) that were asked for. */
export const SUBJECTS = [
  "ready",
  "print",
  "read",
  "load",
  "write",
  "content",
  "delete",
  "value",
  "error",
  "done",
] as const;
export type Subject = (typeof SUBJECTS)[number];

/**
 * What a child writes to stderr when it ends itself for using too much memory. V8's own message contains these words
 * too.
 */
export const OUT_OF_MEMORY = "out of memory";

/** A frame is a byte for its subject, four for its length, and bytes. Text goes as UTF-8, and is thereby well-formed. */
export const HEADER_BYTES = 5;

export function frame(content: string | Uint8Array, subject?: Subject): Buffer {
  const length = Buffer.byteLength(content);
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + length);
  bytes.writeUInt8(subject ? SUBJECTS.indexOf(subject) : 0);
  bytes.writeUInt32BE(length, 1);
  if (typeof content === "string") bytes.write(content, HEADER_BYTES);
  else bytes.set(content, HEADER_BYTES);
  return bytes;
}

export function readHeader(header: Buffer): { subject: Subject | undefined; length: number } {
  return { subject: SUBJECTS[header.readUInt8()], length: header.readUInt32BE(1) };
}
