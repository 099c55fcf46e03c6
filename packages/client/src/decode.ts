import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { UsageError } from "@errand/protocol";
import { decodeBuffer } from "encoding-sniffer";
import { requireFile, shown } from "./paths.ts";

export interface Decoded {
  text: string;
  /** The first line with bytes that are not of the encoding, if there is one. They read as U+FFFD. */
  garbledLine: number | undefined;
}

const REPLACEMENT = "\uFFFD";

/** UTF-8, unless a byte order mark, `encoding`, or the declaration in a file of `markup` says otherwise. */
export function decode(bytes: Buffer, { encoding, markup }: { encoding?: string; markup?: boolean } = {}): Decoded {
  const text = decodeBuffer(bytes, {
    userEncoding: encoding ?? (markup ? undefined : "utf-8"),
    defaultEncoding: "utf-8",
    maxBytes: Math.max(bytes.length, 1024),
  });
  const first = text.indexOf(REPLACEMENT);
  // Sound UTF-8 may hold that character in its own right.
  return { text, garbledLine: first < 0 || isUtf8(bytes) ? undefined : text.slice(0, first).split("\n").length };
}

/** Reads a file that directs a run, where a garbled character would change what is asked for. */
export async function readText(path: string): Promise<string> {
  await requireFile(path);
  const bytes = await readFile(path).catch((cause: NodeJS.ErrnoException) => {
    throw new UsageError(`Cannot read ${shown(path)} (${cause.code}). Check its permissions.`, { cause });
  });
  const { text, garbledLine } = decode(bytes);
  if (garbledLine) throw new UsageError(`${shown(path)}:${garbledLine}: this is not UTF-8. Save the file as UTF-8.`);
  return text;
}
