import { type Bus, discover } from "@errand/bus";
import type { Agent, RequiredService, Run } from "@errand/protocol";
import { view } from "../cluster/run-views.ts";
import { reportMissingServices } from "../core/control.ts";
import type { RunActors } from "./actors.ts";

/** Longer than a service takes to start again. */
const PATIENCE_MS = 2000;

/**
 * Journals the services that a run has been waiting for and that no process runs, so that the user learns why the run
 * waits.
 */
export async function checkServices(bus: Bus, actors: RunActors): Promise<void> {
  const waiting = [...actors.running()].filter(
    (run) => run.missingServices.length > 0 || awaited(run, Date.now()).length > 0,
  );
  if (waiting.length === 0) return;
  const processes = await discover(bus);
  const isMissing = (needed: RequiredService): boolean =>
    !processes.some(({ service, pool }) => service === needed.service && (pool ?? undefined) === needed.pool);
  const isNews = (run: Run): boolean =>
    !reportMissingServices(run, awaited(run, Date.now()).filter(isMissing)).next().done;
  await Promise.all(
    waiting
      .filter(isNews)
      .map(({ id }) =>
        actors.submit(id, (run, now) => reportMissingServices(run, awaited(run, now).filter(isMissing))),
      ),
  );
}

/** The agents that may be waiting for a service. A pool that runs one of the run's agents is not missing. */
function waitersOf(run: Run): Agent[] {
  const agents = [...run.agents.values()];
  if (run.reuse.phase === "trying" || run.rows.isTallying) return agents;
  const served = new Set(agents.filter(({ lease }) => lease).map(({ pool }) => pool));
  return agents.filter(
    ({ phase, pool, candidates }) => candidates.size > 0 || (phase === "queued" && !served.has(pool)),
  );
}
const waitersIn = view(waitersOf);

function awaited(run: Run, now: number): RequiredService[] {
  const services = new Map<string, RequiredService>();
  for (const { phase, candidates, pool, queuedAt } of waitersIn(run)) {
    if (now - queuedAt < PATIENCE_MS) continue;
    if (candidates.size > 0 || run.reuse.phase === "trying" || run.rows.isTallying)
      services.set("validator", { service: "validator" });
    if (phase === "queued")
      services.set(`pool ${pool}`, pool === undefined ? { service: "parent" } : { service: "worker", pool });
  }
  return [...services.values()];
}
