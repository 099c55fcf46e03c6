import { type Bus, Catalog } from "@errand/bus";
import { type InboxItem, inboxOf, type Labels, type RunSummary } from "@errand/protocol";
import pMap from "p-map";
import { groupIdOf } from "./group-state/group.ts";
import { RunHandle } from "./run.ts";

const RUNS_AT_ONCE = 16;

/** Newest first. */
export async function* listRuns(bus: Bus): AsyncGenerator<RunSummary> {
  const catalog = new Catalog(bus);
  const live = new Set(await catalog.live());
  for await (const id of catalog.newestFirst()) {
    const stored = live.has(id) ? undefined : await catalog.summary(id);
    const run = stored ? undefined : await RunHandle.open(bus, id);
    if (stored) yield stored;
    else if (run) yield run.summary();
  }
}

export interface RunFilter {
  status?: RunSummary["status"][];
  /** A task's name. */
  task?: string;
  /** A run must have all of these labels, and may have others. */
  labels?: Labels;
  /** A batch's id or key. */
  batch?: string;
  limit?: number;
}

/** The runs that fit every key of the filter, newest first. */
export async function findRuns(
  bus: Bus,
  { status, task, labels = {}, batch, limit }: RunFilter,
): Promise<RunSummary[]> {
  const fits = (run: RunSummary): boolean =>
    (status === undefined || status.includes(run.status)) &&
    (task === undefined || run.task === task) &&
    (batch === undefined || run.batch === batch || run.batch === groupIdOf(batch)) &&
    Object.entries(labels).every(([key, value]) => run.labels[key] === value);
  const found: RunSummary[] = [];
  for await (const run of listRuns(bus)) if (fits(run) && found.push(run) === limit) break;
  return found;
}

/** All that waits for a person, oldest first. */
export async function listInbox(bus: Bus): Promise<InboxItem[]> {
  const catalog = new Catalog(bus);
  // The order matters, since a run that ends joins the second list before it leaves the first.
  const ids = new Set([...(await catalog.live()), ...(await catalog.asking())]);
  const runs = await pMap(ids, (id) => RunHandle.open(bus, id), { concurrency: RUNS_AT_ONCE });
  const asked = runs.flatMap((run) => (run ? inboxOf(run.state).map((item) => ({ run, item })) : []));
  const items = await pMap(asked, ({ run, item }) => run.withOutput(item), { concurrency: RUNS_AT_ONCE });
  return items.sort((a, b) => a.askedAt.localeCompare(b.askedAt));
}
