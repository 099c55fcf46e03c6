import { setTimeout as sleep } from "node:timers/promises";
import { aborted } from "node:util";
import { Catalog, type ServiceContext } from "@errand/bus";
import pMap from "p-map";
import type { Authors } from "./authors.ts";
import type { Treasury } from "./budgets/treasury.ts";
import type { Cooldowns } from "./cooldowns.ts";
import { isOverdue, keepTime } from "./core/control.ts";
import type { Desks } from "./desks.ts";
import type { Effects } from "./effects.ts";
import type { Fairness } from "./fairness.ts";
import type { Peers } from "./peers.ts";
import { checkStaffing } from "./staffing.ts";
import { Takeovers } from "./takeovers.ts";

const ROUND_MS = 200;
const STAFFING_EVERY_MS = 1000;
const ADOPT_EVERY_MS = 5000;
const ADOPTIONS_AT_ONCE = 16;

export interface Station {
  desks: Desks;
  peers: Peers;
  cooldowns: Cooldowns;
  fairness: Fairness;
  effects: Effects;
  treasury: Treasury;
  authors: Authors;
}

export function sendBeat({ peers, cooldowns, fairness }: Station, leaving = false): void {
  peers.beat({ leaving, cooldowns: cooldowns.share(Date.now()), waiting: fairness.standings });
}

/** Does what no command prompts, until the guard drains. */
export async function patrol(context: ServiceContext, station: Station): Promise<void> {
  const { bus, log, draining } = context;
  const { desks, peers, fairness, effects } = station;
  // Its beats go on meanwhile, or other guards would take its calls for lost.
  let drained = false;
  void aborted(draining, station)
    .then(() => effects.close())
    .finally(() => {
      drained = true;
    });
  const owns = (run: string): boolean => peers.ownerOf(run) === peers.id;
  const complain = (error: unknown): void => log.error({ err: error }, "the patrol failed at something");

  const takeovers = new Takeovers(context, desks);
  const staffing = chore(STAFFING_EVERY_MS, complain, () => checkStaffing(bus, desks));
  // This finds runs whose guard has gone, and brings up to date those that another guard has had for a while.
  const adoption = chore(ADOPT_EVERY_MS, complain, async () => {
    const live = await new Catalog(bus).live();
    const runs = [...new Set([...live, ...desks.running().map(({ id }) => id)])].filter(owns);
    await pMap(runs, (run) => desks.adopt(run).catch(complain), { concurrency: ADOPTIONS_AT_ONCE });
  });

  for (let generation = peers.generation; !drained; await sleep(ROUND_MS)) {
    fairness.survey(
      desks.running(),
      peers.beats.flatMap(({ waiting }) => waiting),
    );
    sendBeat(station);
    if (generation !== peers.generation) {
      generation = peers.generation;
      adoption.hasten();
    }
    if (peers.beats.length > 0) desks.keepOnly(owns);
    for (const run of desks.running()) if (isOverdue(run, Date.now())) desks.submit(run.id, keepTime).catch(complain);
    for (const run of desks.all()) effects.tend(run);
    station.authors.round().catch(complain);
    takeovers.round().catch(complain);
    adoption.doIfDue();
    staffing.doIfDue();
  }
  sendBeat(station, true);
}

/** Work that is done every so often, and never twice at once. */
function chore(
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
