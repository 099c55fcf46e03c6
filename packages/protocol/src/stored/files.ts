import { createHash } from "node:crypto";
import { posix } from "node:path";
import { z } from "zod";

/** Names an immutable text by its content. `size` is in UTF-8 bytes. */
export const FileRef = z.object({ hash: z.string().regex(/^[0-9a-f]{32}$/), size: z.int().nonnegative() });
export type FileRef = z.infer<typeof FileRef>;

/** A list and not an object, because a file may be called `__proto__`. */
export const FileList = z.array(z.tuple([z.string(), FileRef]));
export type FileList = z.infer<typeof FileList>;

/** Differences to a workspace; null deletes. */
export const FileChanges = z.array(z.tuple([z.string(), FileRef.nullable()]));
export type FileChanges = z.infer<typeof FileChanges>;

/** A read-only set of texts that are fetched when they are needed. */
export interface Files {
  /** UTF-8 bytes, by path. */
  readonly sizes: ReadonlyMap<string, number>;
  /** Only for a path in `sizes`. */
  read(path: string): Promise<string>;
}

/** The first 128 bits of SHA-256. */
export function digest(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 32);
}

export function refOf(text: string): FileRef {
  return { hash: digest(text), size: Buffer.byteLength(text) };
}

export function filesOf(refs: Iterable<readonly [string, FileRef]>, fetch: (ref: FileRef) => Promise<string>): Files {
  const byPath = new Map(refs);
  return {
    sizes: new Map(Array.from(byPath, ([path, { size }]) => [path, size])),
    async read(path) {
      const ref = byPath.get(path);
      if (!ref) throw new Error(`There is no file ${path}.`);
      return fetch(ref);
    },
  };
}

export function applyChanges(workspace: Map<string, FileRef>, changes: FileChanges): void {
  for (const [path, ref] of changes) {
    if (ref) workspace.set(path, ref);
    else workspace.delete(path);
  }
}

/**
 * The one spelling of a path in a workspace, whose root is both `/` and the working folder. The root itself is "".
 * Gives undefined for a path that leaves the workspace or holds a control character.
 */
export function workspacePath(written: string): string | undefined {
  const path = posix.normalize(written.replace(/^\/+/, "")).replace(/\/$/, "");
  if (path === ".." || path.startsWith("../") || /\p{Cc}/u.test(path) || path.length > 1024) return undefined;
  return path === "." ? "" : path;
}
