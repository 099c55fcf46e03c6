import { BATCH_PREFIX, Batch, BatchId, digest, type Halt, idOf, STREAMS } from "@errand/protocol";
import pMap from "p-map";
import { z } from "zod";
import type { Bus } from "../connection.ts";
import { KeyValueStore } from "../key-value.ts";
import { Heartbeat } from "./heartbeat.ts";

/** Leaves room in a message for JSON's escapes, and for characters of several bytes. */
const PAGE_CHARACTERS = 64 * 1024;
const PAGES_AT_ONCE = 8;
/** An id that a spreadsheet would round, or show as 5.3E+11. */
const NUMBER_LIKE = /^\d+(e\d+)?$/;

const Page = z.object({ version: z.literal(1), names: z.array(z.string()) });
const Fault = z.object({ version: z.literal(1), index: z.int(), detail: z.string() });
const Removals = z.object({ version: z.literal(1), indices: z.array(z.int()) });

/** One of a group's items. The item's run is started with `key`, which gives the run the id `run`. */
export interface GroupItem {
  index: number;
  name: string;
  key: string;
  run: string;
}

export type GroupDraft = Omit<Batch, "pages">;

/** The id of the group that a key gives. */
export const groupIdOf = (key: string): string => BATCH_PREFIX + idOf(key);

const records = (bus: Bus): KeyValueStore<Batch> => new KeyValueStore(bus, STREAMS.batches, Batch);
const pages = (bus: Bus): KeyValueStore<z.infer<typeof Page>> => new KeyValueStore(bus, STREAMS.batches, Page);
const faults = (bus: Bus): KeyValueStore<z.infer<typeof Fault>> => new KeyValueStore(bus, STREAMS.batches, Fault);
const removals = (bus: Bus): KeyValueStore<z.infer<typeof Removals>> =>
  new KeyValueStore(bus, STREAMS.batches, Removals);

/** One group's record, as last read, and its items. */
export class Group {
  record: Batch;
  readonly items: GroupItem[];
  readonly bus: Bus;
  readonly heartbeat: Heartbeat;

  private constructor(bus: Bus, record: Batch, names: string[]) {
    this.bus = bus;
    this.record = record;
    this.items = names.map((name, index) => itemOf(record.id, name, index));
    this.heartbeat = new Heartbeat(bus, record.id);
  }

  /** Gives the group that already has this id, if there is one. The record goes last, so that it is never partial. */
  static async create(bus: Bus, draft: GroupDraft, names: string[]): Promise<Group> {
    async function store(page: string[]): Promise<string> {
      const hash = digest(JSON.stringify(page));
      await pages(bus).put([draft.id, "page", hash], { version: 1, names: page }, 0);
      return hash;
    }
    const record = { ...draft, pages: await pMap(paginate(names), store, { concurrency: PAGES_AT_ONCE }) };
    const isNew = await records(bus).put([draft.id, "record"], record, 0);
    return (!isNew && (await Group.open(bus, draft.id))) || new Group(bus, record, names);
  }

  /** Finds a group by its id, or by the key that it was started with. */
  static async find(bus: Bus, idOrKey: string): Promise<Group | undefined> {
    const byId = BatchId.safeParse(idOrKey).success ? await Group.open(bus, idOrKey) : undefined;
    return byId ?? Group.open(bus, groupIdOf(idOrKey));
  }

  static async open(bus: Bus, id: string): Promise<Group | undefined> {
    const { value: record } = await records(bus).get([id, "record"]);
    if (!record) return undefined;
    async function fetch(hash: string): Promise<string[]> {
      const { value } = await pages(bus).get([id, "page", hash]);
      if (!value) throw new Error(`Part of the list of items of ${id} is gone from the bus.`);
      return value.names;
    }
    return new Group(bus, record, (await pMap(record.pages, fetch, { concurrency: PAGES_AT_ONCE })).flat());
  }

  get id(): string {
    return this.record.id;
  }

  async refresh(): Promise<Batch> {
    this.record = (await records(this.bus).get([this.id, "record"])).value ?? this.record;
    return this.record;
  }

  /** A cancelled group stays as it is. */
  async amend(change: (record: Batch) => Partial<Batch>): Promise<void> {
    this.record = await records(this.bus).change([this.id, "record"], this.record, (record) =>
      record.halt?.reason === "cancelled" ? undefined : { ...record, ...change(record) },
    );
  }

  halt(halt: Halt): Promise<void> {
    return this.amend((record) => ({ halt: strongerHalt(record.halt, halt) }));
  }

  /** Notes why an item could not be started, since no journal will say. */
  async noteFault({ index }: GroupItem, detail: string): Promise<void> {
    const [store, key] = [faults(this.bus), [this.id, "fault", `${index}`]];
    await store.put(key, { version: 1, index, detail }, (await store.get(key)).revision);
  }

  /** Why items could not be started, by index. An item that now has a run was mended after its fault was noted. */
  async faults(): Promise<Map<number, string>> {
    return new Map((await faults(this.bus).list([this.id, "fault"])).map(({ index, detail }) => [index, detail]));
  }

  /** The indices of the items whose runs were removed, which would otherwise look as if they had never started. */
  async removals(): Promise<Set<number>> {
    return new Set((await removals(this.bus).get([this.id, "removals"])).value?.indices);
  }

  /** Notes that runs are about to be removed, so that a resume does not pay for them again. */
  noteRemovals(runs: Set<string>): Promise<void> {
    const own = this.items.filter(({ run }) => runs.has(run)).map(({ index }) => index);
    return this.amendRemovals((indices) => [...indices, ...own]);
  }

  async amendRemovals(change: (indices: number[]) => number[]): Promise<void> {
    await removals(this.bus).change([this.id, "removals"], { version: 1, indices: [] }, (kept) => ({
      ...kept,
      indices: [...new Set(change(kept.indices))],
    }));
  }
}

/**
 * A cancel outranks an interruption, which outranks the halts that let runs in flight go on. Among equals, the first
 * halt stands.
 */
export function strongerHalt(first: Halt | undefined, second: Halt): Halt {
  const rank = ({ reason }: Halt): number => ["interrupted", "cancelled"].indexOf(reason);
  return first && rank(first) >= rank(second) ? first : second;
}

/** Stored groups depend on this giving the same key for ever. */
function itemOf(group: string, name: string, index: number): GroupItem {
  for (let key = `${group}/${index}`; ; key += "+") {
    const run = idOf(key);
    if (!NUMBER_LIKE.test(run)) return { index, name, key, run };
  }
}

function* paginate(names: string[]): Generator<string[]> {
  let [start, characters] = [0, 0];
  for (const [index, name] of names.entries()) {
    characters += name.length + 3;
    if (characters < PAGE_CHARACTERS && index < names.length - 1) continue;
    yield names.slice(start, index + 1);
    [start, characters] = [index + 1, 0];
  }
}
