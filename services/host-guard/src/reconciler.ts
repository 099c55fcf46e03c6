import { setTimeout as sleep } from "node:timers/promises";
import { aborted } from "node:util";
import { Catalog, type ServiceContext } from "@errand/bus";
import pMap from "p-map";
import type { SharedBudgets } from "./budgets/shared-budgets.ts";
import type { Cooldowns } from "./cluster/cooldowns.ts";
import type { Fairness } from "./cluster/fairness.ts";
import { PING_EVERY_MS } from "./cluster/liveness.ts";
import type { Outages } from "./cluster/outages.ts";
import type { Peers } from "./cluster/peers.ts";
import { view } from "./cluster/run-views.ts";
import { isOverdue, keepTime, timedAgents } from "./core/control.ts";
import type { RunActors } from "./runs/actors.ts";
import { checkServices } from "./runs/missing-services.ts";
import type { ScriptSingleFlight } from "./runs/single-flight.ts";
import type { Takeovers } from "./runs/takeovers.ts";
import type { ToolRunner } from "./runs/tool-runner.ts";

const ROUND_MS = 200;
const SERVICE_CHECK_EVERY_MS = 1000;
const ADOPT_EVERY_MS = 5000;
const ADOPTIONS_AT_ONCE = 16;

const timedIn = view(timedAgents);

export interface GuardParts {
  actors: RunActors;
  peers: Peers;
  cooldowns: Cooldowns;
  outages: Outages;
  fairness: Fairness;
  toolRunner: ToolRunner;
  sharedBudgets: SharedBudgets;
  singleFlight: ScriptSingleFlight;
  takeovers: Takeovers;
}

export function sendHeartbeat({ peers, cooldowns, fairness, takeovers }: GuardParts, leaving = false): void {
  peers.send({ leaving, cooldowns: cooldowns.share(Date.now()), waiting: fairness.shares, vouched: takeovers.vouched });
}

/**
 * The guard's background loop, which runs until the guard has drained. It sends heartbeats, enforces deadlines, and
 * takes over lost leases and runs.
 */
export async function reconcile(context: ServiceContext, parts: GuardParts): Promise<void> {
  const { bus, log, draining } = context;
  const { actors, peers, fairness, toolRunner, takeovers } = parts;
  // Heartbeats go on while the guard drains, or other guards would take its tool calls for lost.
  let drained = false;
  void aborted(draining, parts)
    .then(() => toolRunner.close())
    .finally(() => {
      drained = true;
    });
  const owns = (run: string): boolean => peers.ownerOf(run) === peers.id;
  const complain = (error: unknown): void => log.error({ err: error }, "the reconciler met an error");

  const pings = setInterval(() => takeovers.round().catch(complain), PING_EVERY_MS);
  const serviceCheck = periodic(SERVICE_CHECK_EVERY_MS, complain, () => checkServices(bus, actors));
  // Adoption finds the runs whose guard has gone, and reloads the runs that another guard has had for a while.
  const adoption = periodic(ADOPT_EVERY_MS, complain, async () => {
    const live = await new Catalog(bus).live();
    const runs = [...new Set([...live, ...actors.running().map(({ id }) => id)])].filter(owns);
    await pMap(runs, (run) => actors.adopt(run).catch(complain), { concurrency: ADOPTIONS_AT_ONCE });
    takeovers.prune();
  });

  for (let generation = peers.generation; !drained; await sleep(ROUND_MS)) {
    fairness.survey(
      actors.running(),
      peers.heartbeats.flatMap(({ waiting }) => waiting),
    );
    sendHeartbeat(parts);
    if (generation !== peers.generation) {
      generation = peers.generation;
      adoption.hasten();
    }
    if (peers.heartbeats.length > 0) actors.keepOnly(owns);
    for (const run of actors.running())
      if (isOverdue(run, Date.now(), timedIn(run))) actors.submit(run.id, keepTime).catch(complain);
    for (const run of actors.all()) toolRunner.advance(run);
    parts.singleFlight.round().catch(complain);
    adoption.doIfDue();
    serviceCheck.doIfDue();
  }
  clearInterval(pings);
  sendHeartbeat(parts, true);
}

/** Work that is done every so often, and never twice at once. */
function periodic(
  everyMs: number,
  onError: (error: unknown) => void,
  work: () => Promise<void>,
): { doIfDue(): void; hasten(): void } {
  let [dueAt, busy] = [0, false];
  return {
    doIfDue() {
      if (busy || Date.now() < dueAt) return;
      [dueAt, busy] = [Date.now() + everyMs, true];
      work()
        .catch(onError)
        .finally(() => {
          busy = false;
        });
    },
    hasten() {
      dueAt = 0;
    },
  };
}
