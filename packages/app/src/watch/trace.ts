import { Blobs, type Bus } from "@errand/bus";
import {
  activeMs,
  type Commit,
  type Event,
  type FileRef,
  ownEvents,
  ROOT_AGENT,
  type Run,
  toUsd,
} from "@errand/protocol";
import { JournalReader } from "./journal-reader.ts";
import { ModelCalls } from "./model-calls.ts";
import { StepCounter } from "./steps.ts";
import { Timeline } from "./timeline.ts";

/** An event in its place. `number` counts from 1 and never changes; `ms` is on the run's clock. */
export interface Moment {
  number: number;
  at: number;
  ms: number;
  event: Event;
  agent?: string;
  step?: number;
}

/** One agent's part of a run. */
export interface Track {
  moments: Moment[];
  timeline: Timeline;
  calls: ModelCalls;
}

/** The run's money at one time, in USD. */
export interface Balance {
  ms: number;
  spent: number;
  unconfirmed: number;
  reserved: number;
  limit: number;
}

/** A run with all its events, sorted for looking at. */
export class Trace {
  moments: Moment[] = [];
  balances: Balance[] = [];
  private tracks = new Map<string, Track>();
  private steps = new StepCounter();
  private run: Run | undefined;
  private readonly reader: JournalReader;
  readonly blobs: Blobs;

  constructor(bus: Bus, id: string) {
    this.reader = new JournalReader(bus, id, (commit, run) => this.add(commit, run));
    this.blobs = new Blobs(bus, id);
  }

  /** @returns whether there is such a run */
  async catchUp(): Promise<boolean> {
    return (await this.reader.catchUp()) !== undefined;
  }

  get state(): Run {
    if (!this.run) throw new Error("This trace has not read its run yet.");
    return this.run;
  }

  track(agent: string): Track {
    const track = this.tracks.get(agent) ?? { moments: [], timeline: new Timeline(), calls: new ModelCalls() };
    this.tracks.set(agent, track);
    return track;
  }

  events(): Iterable<Event> {
    return this.moments.values().map(({ event }) => event);
  }

  read(file: FileRef): Promise<string> {
    return this.blobs.get(file);
  }

  private add({ at, events }: Commit, run: Run): void {
    if (run !== this.run) this.begin(run);
    const ms = activeMs(run, at);
    const own = new Set(ownEvents(events));
    for (const event of events) {
      const { agent, step } = this.steps.place(event);
      const moment = { number: this.moments.length + 1, at, ms, event, agent, step };
      this.moments.push(moment);
      if (event.type.startsWith("reuse.")) this.track(ROOT_AGENT).timeline.add(event, ms, 0);
      if (agent === undefined || step === undefined) continue;
      const { moments, timeline, calls } = this.track(agent);
      moments.push(moment);
      if (own.has(event)) timeline.add(event, ms, step);
      calls.add(event, step);
    }
    const { spent = 0, unconfirmed = 0, reserved = 0 } = run.agents.get(ROOT_AGENT)?.family ?? {};
    const limit = toUsd(run.limits.nanos);
    this.balances.push({ ms, spent: toUsd(spent), unconfirmed: toUsd(unconfirmed), reserved: toUsd(reserved), limit });
  }

  /** A run that was removed can be started again under the same id. */
  private begin(run: Run): void {
    this.run = run;
    this.moments = [];
    this.balances = [];
    this.tracks = new Map();
    this.steps = new StepCounter();
  }
}
