import { costsByModel, PastSpend, type RunSummary, type Spend, STREAMS, toNanos } from "@errand/protocol";
import pMap, { pMapSkip } from "p-map";
import { Catalog } from "./catalog.ts";
import type { Bus } from "./connection.ts";
import { Journal } from "./journal.ts";
import { KeyValueStore } from "./key-value.ts";

const PREFIX = "past spend";
const NOTHING: Spend = { runs: 0, accepted: 0, spent: 0, unconfirmed: 0 };

const storeOn = (bus: Bus): KeyValueStore<PastSpend> => new KeyValueStore(bus, STREAMS.ledgers, PastSpend);

export const readPastSpend = (bus: Bus): Promise<PastSpend[]> => storeOn(bus).list([PREFIX]);

/** Adds runs that are about to be removed to their days' spend. Doing so again changes nothing. */
export async function keepSpend(bus: Bus, runs: RunSummary[]): Promise<void> {
  const catalog = new Catalog(bus);
  const exists = async (id: string): Promise<boolean> => (await new Journal(bus, id).lastSequence()) > 0;
  const isListed = async (id: string): Promise<boolean> => (await catalog.endedAt(id)) !== undefined;

  for (const [first, ...others] of Map.groupBy(runs, (run) => keyOf(run).join()).values()) {
    if (!first) continue;
    const { task, replayed } = first;
    const blank: PastSpend = { version: 1, day: dayOf(first), task, replayed, total: NOTHING, models: [], counted: [] };
    await storeOn(bus).change(keyOf(first), blank, async (kept) => {
      const uncounted = [first, ...others].filter(
        ({ id, startedAt }) => !kept.counted.some((one) => one.id === id && one.startedAt === startedAt),
      );
      // A run is counted before its journal goes, and leaves `counted` only after that.
      const due = await pMap(uncounted, async (run) => ((await exists(run.id)) ? run : pMapSkip));
      if (due.length === 0) return undefined;
      const counted = await pMap(kept.counted, async (one) => ((await isListed(one.id)) ? one : pMapSkip));
      return due.reduce(withRun, { ...kept, counted });
    });
  }
}

const dayOf = ({ startedAt }: RunSummary): string => startedAt.slice(0, 10);
const keyOf = (run: RunSummary): string[] => [PREFIX, dayOf(run), `${run.replayed}`, run.task];

function withRun(past: PastSpend, run: RunSummary): PastSpend {
  const add = (sum: Spend, cost: Pick<RunSummary, "usd" | "unconfirmedUsd">): Spend => ({
    runs: sum.runs + 1,
    accepted: sum.accepted + Number(run.status === "accepted"),
    spent: sum.spent + toNanos(cost.usd),
    unconfirmed: sum.unconfirmed + toNanos(cost.unconfirmedUsd),
  });
  const models = new Map(past.models.map((share) => [share.model, share]));
  for (const { model, ...cost } of costsByModel(run.agents))
    models.set(model, { model, ...add(models.get(model) ?? NOTHING, cost) });
  const counted = [...past.counted, { id: run.id, startedAt: run.startedAt }];
  return { ...past, total: add(past.total, run), models: [...models.values()], counted };
}
