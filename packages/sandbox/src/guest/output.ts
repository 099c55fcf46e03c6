import { OUTPUT_CHARS_MAX } from "../limits.ts";
import { ask } from "./host.ts";

// Output leaves the isolate as it is made, so that it survives a kill. Each trip costs, so a flood goes in batches.
const UNBATCHED_WRITES = 200;
const BATCH_CHARS = 64_000;
const BATCH_MS = 50;

let pending = "";
let printedChars = 0;
let writes = 0;
let flushedAt = 0;

export function hasPrinted(): boolean {
  return printedChars > 0;
}

export function isFull(): boolean {
  return printedChars > OUTPUT_CHARS_MAX;
}

export function write(text: string): void {
  if (isFull()) return;
  pending += text.slice(0, OUTPUT_CHARS_MAX - printedChars);
  printedChars += text.length;
  if (isFull())
    pending += `\n[Output was cut at the limit of ${OUTPUT_CHARS_MAX.toLocaleString("en-US")} characters.]\n`;
  const due = ++writes <= UNBATCHED_WRITES || pending.length >= BATCH_CHARS || Date.now() - flushedAt >= BATCH_MS;
  // The other half of a surrogate pair may come with the next write.
  if (isFull() || (due && !/[\ud800-\udbff]/.test(text.slice(-1)))) flush();
}

export function flush(): void {
  if (pending) ask("print", pending);
  pending = "";
  flushedAt = Date.now();
}

/** Gives a session's next cell its own allowance. */
export function resetOutput(): void {
  [printedChars, writes] = [0, 0];
}
