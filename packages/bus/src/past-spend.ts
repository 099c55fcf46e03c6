import { costsByModel, PastSpend, type RunSummary, type Spend, STREAMS, toNanos } from "@errand/protocol";
import { Catalog } from "./catalog.ts";
import type { Bus } from "./connection.ts";
import { Journal } from "./journal.ts";
import { KeyValueStore } from "./key-value.ts";

const PREFIX = "past spend";
const NOTHING: Spend = { runs: 0, accepted: 0, spent: 0, unconfirmed: 0 };

const storeOn = (bus: Bus): KeyValueStore<PastSpend> => new KeyValueStore(bus, STREAMS.ledgers, PastSpend);

export const readPastSpend = (bus: Bus): Promise<PastSpend[]> => storeOn(bus).list([PREFIX]);

/** Adds a run that is about to be removed to its day's spend. Doing so again changes nothing. */
export async function keepSpend(bus: Bus, run: RunSummary): Promise<void> {
  const { id, task, replayed, startedAt } = run;
  const day = startedAt.slice(0, 10);
  const catalog = new Catalog(bus);
  const isListed = async (id: string): Promise<boolean> => (await catalog.endedAt(id)) !== undefined;
  const add = (sum: Spend, cost: Pick<RunSummary, "usd" | "unconfirmedUsd">): Spend => ({
    runs: sum.runs + 1,
    accepted: sum.accepted + Number(run.status === "accepted"),
    spent: sum.spent + toNanos(cost.usd),
    unconfirmed: sum.unconfirmed + toNanos(cost.unconfirmedUsd),
  });

  const blank: PastSpend = { version: 1, day, task, replayed, total: NOTHING, models: [], counted: [] };
  await storeOn(bus).change([PREFIX, day, task, `${replayed}`], blank, async (kept) => {
    // A run is counted before its journal goes, and leaves `counted` only after that.
    if (kept.counted.some((one) => one.id === id && one.startedAt === startedAt)) return undefined;
    if ((await new Journal(bus, id).lastSequence()) === 0) return undefined;
    const listed = await Promise.all(kept.counted.map((one) => isListed(one.id)));
    const models = new Map(kept.models.map((share) => [share.model, share]));
    for (const { model, ...cost } of costsByModel(run.agents))
      models.set(model, { model, ...add(models.get(model) ?? NOTHING, cost) });
    const counted = [...kept.counted.filter((_, index) => listed[index]), { id, startedAt }];
    return { ...kept, total: add(kept.total, run), models: [...models.values()], counted };
  });
}
