import { readSources } from "@errand/app/result";
import type { Trace } from "@errand/app/watch/trace";
import { madeCalls, type ValueSource } from "@errand/protocol";
import { LRUCache } from "lru-cache";
import { type NamedFile, named } from "./notes.ts";
import type { Asked } from "./paging.ts";

const CONTEXT_LENGTH = 240;
const MARKED_MAX = 2000;
const PLACES_MAX = 10;

export interface SourcesView {
  /** A cell that holds a list has a place for each of its values. */
  places: { file: NamedFile; page?: number; start: number; before: string; marked: string; after: string }[];
}

/** Finding a run's sources reads all its inputs, and an accepted output never changes. */
const found = new LRUCache<string, ValueSource[], Trace>({
  max: 4,
  async fetchMethod(_key, _stale, { context: trace }) {
    await using judge = (await import("@errand/app/load")).openJudge();
    return await readSources(trace, judge);
  },
});

/** A table's header may differ from the task's field in case or padding, and a cell may hold nested fields. */
export const isInColumn = (field: string, column: string): boolean =>
  `${field.toLowerCase()}.`.startsWith(`${column.trim().toLowerCase()}.`);

/** Where one cell of the output stands in the inputs. */
export async function sourcesView(trace: Trace, { record, field = "" }: Asked): Promise<SourcesView> {
  const { id, startedAt, plan } = trace.state;
  const all = (await found.fetch(`${id} ${startedAt}`, { context: trace })) ?? [];
  const inputs = new Map(plan.inputs);
  const calls = madeCalls(trace.state);
  const places: SourcesView["places"] = [];
  for (const source of all
    .filter((one) => one.record === Number(record) && isInColumn(one.field, field))
    .slice(0, PLACES_MAX)) {
    const { file, page, start, end } = source;
    // A tool's result is named after its call, as in find#3.json.
    const ref =
      inputs.get(file) ??
      calls.find(({ path }) => path === file)?.result ??
      calls[Number(/#(\d+)\.\w+$/.exec(file)?.[1]) - 1]?.result;
    if (!ref) continue;
    const text = await trace.read(ref);
    const stop = Math.min(end, start + MARKED_MAX);
    const part = (from: number, to: number): string => text.slice(Math.max(0, from), to).toWellFormed();
    places.push({
      file: named(file, ref),
      page,
      start,
      before: part(start - CONTEXT_LENGTH, start),
      marked: part(start, stop),
      after: part(stop, stop + CONTEXT_LENGTH),
    });
  }
  return { places };
}
