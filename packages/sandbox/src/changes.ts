import { type FileData, type Files, followLinks, hasShebang, isUnder, plainText } from "@errand/protocol";
import type { SandboxOutcome } from "./exchange.ts";

export interface Ran {
  output: string;
  error?: string;
  /** A string is a plain file of UTF-8 text, and null deletes. */
  changes: Map<string, string | FileData | null>;
  /** What the code made that a workspace cannot hold, such as pipes and links that lead outside. */
  dropped?: string[];
}

/** Takes from a job's changes those that a workspace can hold. Where a change is dropped, the earlier file stays. */
export function keepable({ changes: all, ...outcome }: SandboxOutcome & Pick<Ran, "dropped">, files: Files): Ran {
  const linkAt = (path: string): string | undefined => (all.has(path) ? all.get(path) : files.refs.get(path))?.link;
  const changes: Ran["changes"] = new Map();
  const dropped = [...(outcome.dropped ?? [])];
  for (const [path, file] of all) {
    const leadsOut = file?.link !== undefined && followLinks(path, linkAt) === undefined;
    if (leadsOut || files.mounts.some((mount) => isUnder(mount.path, path))) dropped.push(path);
    else changes.set(path, file && simplest(file));
  }
  return { ...outcome, changes, ...(dropped.length > 0 && { dropped: dropped.sort() }) };
}

function simplest(file: FileData): string | FileData {
  const { content, executable, link } = file;
  return executable || link !== undefined || hasShebang(content) ? file : (plainText(content) ?? file);
}
