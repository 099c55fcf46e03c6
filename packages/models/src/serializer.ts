import { createHash, type Hash } from "node:crypto";
import { endDigest } from "@errand/protocol";
import { type Json, wellFormed } from "./json.ts";

/** What a serializer remembers of a body. */
interface Serialized {
  /** The JSON before the first message. */
  head: string;
  messages: unknown[];
  /** Where each message ends in `bytes`. */
  ends: number[];
  bytes: Buffer;
  /** A hash that has taken the first `length` bytes. */
  hashed: { length: number; hash: Hash };
}

/**
 * Turns one request body after another into the bytes that `JSON.stringify` would give. A request repeats most of the
 * messages of the request before it, and those messages are neither serialized nor hashed again.
 */
export class Serializer {
  #last: Serialized | undefined;

  serialize(body: Json): { body: Buffer; hash: string } {
    const { head, messages, tail } = split(body);
    const last = this.#last?.head === head ? this.#last : undefined;
    const differs = messages.findIndex((message, index) => !isSame(message, last?.messages[index]));
    const ends = last?.ends.slice(0, differs < 0 ? messages.length : differs) ?? [];
    const start = last && ends.length > 0 ? last.bytes.subarray(0, ends.at(-1)) : Buffer.from(head);

    const parts = [start];
    for (const message of messages.slice(ends.length)) {
      const part = Buffer.from((ends.length > 0 ? "," : "") + stringify(message as Json));
      parts.push(part);
      ends.push((ends.at(-1) ?? start.length) + part.length);
    }
    const bytes = Buffer.concat([...parts, Buffer.from(tail)]);

    const begun = last && last.hashed.length <= start.length ? last.hashed : { length: 0, hash: createHash("sha256") };
    const hashed = { length: start.length, hash: begun.hash.update(start.subarray(begun.length)) };
    this.#last = { head, messages, ends, bytes, hashed };
    return { body: bytes, hash: endDigest(hashed.hash.copy().update(bytes.subarray(start.length))) };
  }
}

/** A body's list of messages, and the JSON on either side of the messages. */
function split(body: Json): { head: string; messages: unknown[]; tail: string } {
  const fields = Object.entries(body);
  const at = fields.findIndex(([name]) => name === "messages" || name === "input");
  const [name = "", messages] = fields[at] ?? [];
  const before = stringify({ ...Object.fromEntries(fields.slice(0, at)), [name]: [] });
  const after = stringify(Object.fromEntries(fields.slice(at + 1)));
  return {
    head: before.slice(0, -2),
    messages: messages as Json[],
    tail: after === "{}" ? "]}" : `],${after.slice(1)}`,
  };
}

/** Half of a surrogate pair comes out as an escape. That is rare, so the copy that mends it is made only then. */
function stringify(value: Json): string {
  const text = JSON.stringify(value);
  return text.includes("\\ud") ? JSON.stringify(wellFormed(value)) : text;
}

/** Whether two values have the same JSON. Unlike `isDeepStrictEqual`, this heeds the order of keys, and is quick. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  if (Array.isArray(a) || Array.isArray(b))
    return Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, i) => isSame(item, b[i]));
  const [keys, others] = [Object.keys(a), Object.keys(b)];
  return (
    keys.length === others.length &&
    keys.every((key, i) => key === others[i] && isSame((a as Json)[key], (b as Json)[key]))
  );
}
