import { OUT_OF_MEMORY } from "../messages.ts";
import { die, dieWithOwner, receive, send } from "./channel.ts";
import { Isolates } from "./isolate.ts";

const WATCH_MS = 20;
/** What the process holds beyond the isolate's own limit: young objects, compiled code, texts in transit. */
const HEADROOM_MB = 128;
/** A process that keeps this much after a job is replaced, so that the next job has its whole allowance. */
const KEPT_MB_MAX = 96;
/** A warm-up takes about as long as a job, so it pays only in a process that has already had this many jobs. */
const WARM_UP_AFTER = 3;

/** Runs JavaScript, one job after another, until the owner is gone. */
export async function serveScripts(guestPath: string, addonPath: string, memoryMb: number): Promise<never> {
  // Otherwise dates would depend on whether bubblewrap hides the machine's zone.
  process.env.TZ = "UTC";
  dieWithOwner();
  const isolates = new Isolates(addonPath, guestPath, memoryMb);
  let perform = isolates.prepare();
  const baseline = process.memoryUsage.rss();
  send("ready");

  function grownMb(): number {
    return (process.memoryUsage.rss() - baseline) / 2 ** 20;
  }

  /** An isolate's own limit misses large single allocations, resizable buffers and WebAssembly's memory. */
  function watchMemory(): void {
    if (grownMb() > memoryMb + HEADROOM_MB) die(OUT_OF_MEMORY);
  }

  setInterval(watchMemory, WATCH_MS);
  for (let jobs = 1; ; jobs++) {
    await perform(receive(), watchMemory);
    send("done", grownMb() > KEPT_MB_MAX ? "retire" : "");
    if (jobs === WARM_UP_AFTER) isolates.warmUp();
    perform = isolates.prepare();
  }
}
