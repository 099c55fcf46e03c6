import { agentQueue, type Bus, candidateQueue, enqueue, revokeLease } from "@errand/bus";
import { type Event, REUSE_KEY, ROOT_AGENT, type Run, tallyKey } from "@errand/protocol";
import pMap from "p-map";

const SENDS_AT_ONCE = 64;

/** Carries out what has just been journalled. */
export async function dispatch(bus: Bus, run: string, events: Event[]): Promise<void> {
  const sends: (() => Promise<void>)[] = [];
  for (const event of events) {
    if (event.type === "agent.released" && (event.why === "lost" || event.why === "ended"))
      revokeLease(bus, { owner: event.holder, id: event.ticket }, event.why);
    if (event.type === "agent.queued")
      sends.push(() => enqueue(bus, agentQueue(event.pool), { run, agent: event.agent }));
    if (event.type === "reuse.queued")
      sends.push(() => enqueue(bus, candidateQueue, { run, agent: ROOT_AGENT, key: REUSE_KEY }));
    if (event.type === "rows.queued")
      sends.push(() => enqueue(bus, candidateQueue, { run, agent: ROOT_AGENT, key: event.key }));
    if (event.type === "candidate.queued")
      sends.push(() => enqueue(bus, candidateQueue, { run, agent: event.agent, key: event.key }));
  }
  if (sends.length > 0) await pMap(sends, (send) => send(), { concurrency: SENDS_AT_ONCE });
}

/**
 * What a run waits for, as the events that would queue it. A guard that loads a run cannot know whether the previous
 * guard dispatched them before it died, so it dispatches them again. An item that is queued twice is harmless.
 */
export function outstanding(run: Run): Event[] {
  if (run.ended) return [];
  if (run.reuse.phase === "trying") return [{ type: "reuse.queued" }];
  if (run.rows.isTallying) return [{ type: "rows.queued", key: tallyKey(run.rows) }];
  return [...run.agents.values()].flatMap(({ id: agent, phase, pool, candidates }): Event[] => [
    ...(phase === "queued" ? [{ type: "agent.queued", agent, pool } as const] : []),
    ...Array.from(candidates, ([key, candidate]) => ({ type: "candidate.queued", agent, key, candidate }) as const),
  ]);
}
