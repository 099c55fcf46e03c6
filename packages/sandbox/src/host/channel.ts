import { readSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import type { FileTraits } from "@errand/protocol";
import { frame, HEADER_BYTES, readHeader, type Subject } from "../messages.ts";

// The pipes block, which is what lets `readFileSync` wait for a file that the owner has yet to fetch.
const [FROM_OWNER, TO_OWNER, STDERR, LIFELINE] = [0, 1, 2, 3];

/** `process.exit` would wait for a thread that may never stop. */
export function die(reason = ""): never {
  try {
    writeSync(STDERR, reason);
  } finally {
    process.kill(process.pid, "SIGKILL");
  }
  throw new Error("SIGKILL was not delivered.");
}

export function dieWithOwner(): void {
  const lifeline = new Socket({ fd: LIFELINE });
  lifeline.on("close", () => die()).resume();
  process.on("uncaughtException", (error) => die(error.message));
}

export function send(subject: Subject, content: string | Uint8Array = ""): void {
  const bytes = frame(content, subject);
  for (let sent = 0; sent < bytes.length; ) sent += writeSync(TO_OWNER, bytes, sent);
}

export const receiveBytes = (): Buffer => take(readHeader(take(HEADER_BYTES)).length);

export const receive = (): string => receiveBytes().toString();

export function sendFile(path: string, content: string | Uint8Array, traits: FileTraits): void {
  send("write", JSON.stringify([path, traits]));
  send("content", content);
}

function take(length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  for (let taken = 0; taken < length; ) taken += readSync(FROM_OWNER, bytes, taken, length - taken, null) || die();
  return bytes;
}
