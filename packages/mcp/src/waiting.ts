import { setTimeout as sleep } from "node:timers/promises";
import type { RunHandle } from "@errand/app/run";
import type { SharedSession } from "@errand/app/shared-session";
import { progressLine } from "@errand/app/watch/lines";
import { type Commit, dollars, summarize } from "@errand/protocol";
import type { ServerContext } from "@modelcontextprotocol/server";

const LOOK_EVERY_MS = 500;
/** A client may take silence for a hang, and one call to a model can last minutes. */
const SILENCE_MS_MAX = 5000;

/** Brings a run up to date until it ends, the time is up or the client gives up. None of those but the first ends it. */
export async function waitFor(
  shared: SharedSession,
  run: RunHandle,
  seconds: number,
  { mcpReq }: ServerContext,
): Promise<void> {
  if (run.state.ended || seconds === 0) return;
  const progressToken = mcpReq._meta?.progressToken;
  let [progress, latest, toldAt] = [0, "started", 0];

  function hear({ events }: Commit): void {
    const line = events.map(progressLine).findLast(Boolean);
    if (line) [latest, toldAt] = [line, 0];
  }

  async function tell(): Promise<void> {
    if (progressToken === undefined || Date.now() - toldAt < SILENCE_MS_MAX) return;
    toldAt = Date.now();
    const message = `Run ${run.id}, ${dollars(summarize(run.state, toldAt).usd)}: ${latest}`;
    await mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } });
  }

  const settled = shared.whenSettled(run.id, async () => {});
  // If it fails once nobody waits, the next call finds that out for itself.
  settled.catch(() => {});
  const deadline = Date.now() + seconds * 1000;
  while (!run.state.ended && !mcpReq.signal.aborted && Date.now() < deadline) {
    await tell();
    await Promise.race([settled, sleep(Math.min(LOOK_EVERY_MS, deadline - Date.now()))]);
    await run.refresh(hear);
  }
}
