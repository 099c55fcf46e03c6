import { type Bus, Catalog, readPastSpend } from "@errand/bus";
import { costsByModel, type ModelCost, type PastSpend, type RunSummary, summarize } from "@errand/protocol";
import pMap from "p-map";
import { JournalReader } from "./journal-reader.ts";

const READS_AT_ONCE = 16;
const PLACES_AT_A_TIME = 100;

/** A summary without what can be large, so that every run's fits in memory. */
export interface RunRow extends Omit<RunSummary, "agents" | "answer" | "warnings"> {
  models: ModelCost[];
}

/** Every run on a bus. The newest come first and the rest behind them; after that, only changes are read. */
export class RunIndex {
  private readonly bus: Bus;
  private readonly catalog: Catalog;
  private readonly ended = new Map<string, { place: number; row: RunRow | undefined }>();
  private live = new Map<string, { reader: JournalReader; row: RunRow | undefined }>();
  /** The stretch of the catalog that has been read, and where the catalog begins. */
  private read: { from: number; to: number } | undefined;
  private first = 1;
  /** How many places of the catalog are empty. Every removal adds to them. */
  private emptied = 0;
  private past: { emptied: number; spend: PastSpend[] } | undefined;
  private updating: Promise<void> | undefined;
  private isReadingBack = false;

  constructor(bus: Bus) {
    this.bus = bus;
    this.catalog = new Catalog(bus);
  }

  /** Lists the runs, newest first. `isWhole` is false while older runs are still being read. */
  async look(): Promise<{ rows: RunRow[]; isWhole: boolean }> {
    this.updating ??= this.update().finally(() => {
      this.updating = undefined;
    });
    await this.updating;
    const rows = [...new Map([...this.ended, ...this.live] as [string, { row?: RunRow }][]).values()]
      .flatMap(({ row }) => row ?? [])
      .sort((a, b) => (a.startedAt < b.startedAt ? 1 : a.startedAt > b.startedAt ? -1 : a.id < b.id ? -1 : 1));
    return { rows, isWhole: this.isWhole };
  }

  /** What the runs cost that had been removed at the last look. */
  async pastSpend(): Promise<PastSpend[]> {
    const { emptied } = this;
    if (this.past?.emptied !== emptied) this.past = { emptied, spend: await readPastSpend(this.bus) };
    return this.past.spend;
  }

  private get isWhole(): boolean {
    return this.read !== undefined && this.read.from <= this.first;
  }

  private async update(): Promise<void> {
    // The live runs are read first, since a run that ends gets its summary before it leaves their list.
    const live = await this.catalog.live();
    const { first, last, taken } = await this.catalog.places();
    const from = this.read?.from ?? Math.max(first, last + 1 - PLACES_AT_A_TIME);
    await this.take(this.read ? this.read.to + 1 : from, last);
    this.read ??= { from, to: last };
    [this.read.to, this.first, this.emptied] = [last, first, last - taken];
    await this.follow(live);
    if (!this.isWhole) void this.readBack(this.read);
    else if (this.ended.size > taken) await this.dropRemoved();
  }

  private async follow(ids: string[]): Promise<void> {
    const catchUp = async (id: string): Promise<[string, { reader: JournalReader; row: RunRow | undefined }]> => {
      const reader = this.live.get(id)?.reader ?? new JournalReader(this.bus, id);
      return [id, { reader, row: await rowFrom(reader) }];
    };
    this.live = new Map(await pMap(ids, catchUp, { concurrency: READS_AT_ONCE }));
  }

  private async readBack(read: { from: number }): Promise<void> {
    if (this.isReadingBack) return;
    this.isReadingBack = true;
    try {
      while (!this.isWhole) {
        const from = Math.max(this.first, read.from - PLACES_AT_A_TIME);
        await this.take(from, read.from - 1);
        read.from = from;
      }
    } catch {
      // The next call to `look` meets the same trouble and reports it, or goes on from here.
    } finally {
      this.isReadingBack = false;
    }
  }

  private async take(from: number, to: number): Promise<void> {
    const keep = async (place: number): Promise<void> => {
      const found = await this.catalog.summaryAt(place);
      if (!found) return;
      const row = found.summary ? rowOf(found.summary) : await rowFrom(new JournalReader(this.bus, found.run));
      if (place > (this.ended.get(found.run)?.place ?? 0)) this.ended.set(found.run, { place, row });
    };
    const places = Array.from({ length: to - from + 1 }, (_, index) => from + index);
    await pMap(places, keep, { concurrency: READS_AT_ONCE });
  }

  private async dropRemoved(): Promise<void> {
    const kept = new Set(await this.catalog.summarized());
    for (const id of this.ended.keys()) if (!kept.has(id)) this.ended.delete(id);
  }
}

async function rowFrom(reader: JournalReader): Promise<RunRow | undefined> {
  const run = await reader.catchUp();
  return run && rowOf(summarize(run, Date.now()));
}

function rowOf({ agents, answer: _answer, warnings: _warnings, ...row }: RunSummary): RunRow {
  return { ...row, models: costsByModel(agents) };
}
