import { createHash, type Hash } from "node:crypto";
import { posix } from "node:path";
import { z } from "zod";

/** Names immutable bytes by their content. */
const BlobRef = z.object({ hash: z.string().regex(/^[0-9a-f]{32}$/), size: z.int().nonnegative() });

export const FileRef = BlobRef.extend({
  executable: z.boolean().optional(),
  /** The target of a symbolic link, relative to the link's folder. The file's bytes are that target too. */
  link: z.string().optional(),
  /** The bytes are not text. */
  binary: z.boolean().optional(),
  /** The UTF-8 text that is read in place of the bytes: a document's text, or text from another encoding. */
  text: BlobRef.optional(),
  /** Of a fetched file: the address that was asked for, and each redirect. The last is the base of the file's links. */
  urls: z.array(z.string()).optional(),
});
export type FileRef = z.infer<typeof FileRef>;

/** What a file is, besides its bytes. */
export const FileTraits = FileRef.pick({ executable: true, link: true });
export type FileTraits = z.infer<typeof FileTraits>;

/** A list and not an object, because a file may be called `__proto__`. */
export const FileList = z.array(z.tuple([z.string(), FileRef]));
export type FileList = z.infer<typeof FileList>;

/** Differences to a workspace; null deletes. */
export const FileChanges = z.array(z.tuple([z.string(), FileRef.nullable()]));
export type FileChanges = z.infer<typeof FileChanges>;

/** The first 128 bits of SHA-256. */
export const digest = (content: string | Uint8Array): string => endDigest(createHash("sha256").update(content));

/** The digest of content that has been hashed in parts. */
export const endDigest = (hash: Hash): string => hash.digest("hex").slice(0, 32);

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
