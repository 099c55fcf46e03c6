import { dieWithOwner, receive, send } from "./channel.ts";
import { Isolates } from "./isolate.ts";
import { watchMemory } from "./memory.ts";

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
  const memory = watchMemory(memoryMb);
  send("ready");
  for (let jobs = 1; ; jobs++) {
    await perform(receive(), memory.check);
    send("done", memory.grownMb() > KEPT_MB_MAX ? "retire" : "");
    if (jobs === WARM_UP_AFTER) isolates.warmUp();
    perform = isolates.prepare();
  }
}
