import { OUT_OF_MEMORY } from "../messages.ts";
import { die } from "./channel.ts";

const WATCH_MS = 20;
/** What the process holds beyond the isolate's own limit: young objects, compiled code, texts in transit. */
const HEADROOM_MB = 128;

/** Ends the process once it has grown too much. An isolate's own limit misses large allocations and WebAssembly's. */
export function watchMemory(memoryMb: number): { grownMb(): number; check(): void } {
  const baseline = process.memoryUsage.rss();
  const grownMb = (): number => (process.memoryUsage.rss() - baseline) / 2 ** 20;
  const check = (): void => {
    if (grownMb() > memoryMb + HEADROOM_MB) die(OUT_OF_MEMORY);
  };
  setInterval(check, WATCH_MS);
  return { grownMb, check };
}
