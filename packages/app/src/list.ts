import { type Bus, Catalog } from "@errand/bus";
import { type InboxItem, inboxOf, type Labels, type RunSummary } from "@errand/protocol";
import pMap, { pMapIterable, pMapSkip } from "p-map";
import { groupIdOf } from "./group-state/group.ts";
import { RunHandle } from "./run.ts";

const RUNS_AT_ONCE = 16;

/** Newest first. */
export async function* listRuns(bus: Bus): AsyncGenerator<RunSummary> {
  for await (const { summary } of runsBefore(bus, Infinity)) yield summary;
}

async function* runsBefore(bus: Bus, before: number): AsyncGenerator<{ summary: RunSummary; position: number }> {
  const catalog = new Catalog(bus);
  const live = new Set(await catalog.live());
  yield* pMapIterable(
    catalog.before(before),
    async ({ run: id, position }) => {
      const stored = live.has(id) ? undefined : await catalog.summary(id);
      const summary = stored ?? (await RunHandle.open(bus, id))?.summary();
      return summary ? { summary, position } : pMapSkip;
    },
    { concurrency: RUNS_AT_ONCE },
  );
}

export interface RunFilter {
  status?: RunSummary["status"][];
  /** A task's name, or several names. */
  task?: string | string[];
  /** A run must have all of these labels, and may have others. */
  labels?: Labels;
  /** A batch's id or key. */
  batch?: string;
  /** The name of the token that started the run. */
  caller?: string;
  limit?: number;
}

/** The runs that fit every key of the filter, newest first. */
export const findRuns = async (bus: Bus, filter: RunFilter): Promise<RunSummary[]> =>
  (await pageOfRuns(bus, filter)).runs;

/**
 * As `findRuns`, from the `next` of an earlier page.
 * @param readsMax ends a page early, once so many runs have been looked at
 */
export async function pageOfRuns(
  bus: Bus,
  { status, task, labels = {}, batch, caller, limit }: RunFilter,
  { before = Infinity, readsMax = Infinity } = {},
): Promise<{ runs: RunSummary[]; next: number | undefined }> {
  const fits = (run: RunSummary): boolean =>
    (status === undefined || status.includes(run.status)) &&
    (caller === undefined || run.caller === caller) &&
    (task === undefined || [task].flat().includes(run.task)) &&
    (batch === undefined || run.batch === batch || run.batch === groupIdOf(batch)) &&
    Object.entries(labels).every(([key, value]) => run.labels[key] === value);
  const runs: RunSummary[] = [];
  let reads = 0;
  for await (const { summary, position } of runsBefore(bus, before)) {
    if (fits(summary)) runs.push(summary);
    if (runs.length === limit || ++reads === readsMax) return { runs, next: position > 1 ? position : undefined };
  }
  return { runs, next: undefined };
}

/** All that waits for a person, oldest first. With a `caller`, only in the runs of that token. */
export async function listInbox(bus: Bus, caller?: string): Promise<InboxItem[]> {
  const catalog = new Catalog(bus);
  // The order matters, since a run that ends joins the second list before it leaves the first.
  const ids = new Set([...(await catalog.live()), ...(await catalog.asking())]);
  const runs = await pMap(ids, (id) => RunHandle.open(bus, id), { concurrency: RUNS_AT_ONCE });
  const shown = runs.filter((run) => caller === undefined || run?.state.caller?.token === caller);
  const asked = shown.flatMap((run) => (run ? inboxOf(run.state).map((item) => ({ run, item })) : []));
  const items = await pMap(asked, ({ run, item }) => run.withOutput(item), { concurrency: RUNS_AT_ONCE });
  return items.sort((a, b) => a.askedAt.localeCompare(b.askedAt));
}
