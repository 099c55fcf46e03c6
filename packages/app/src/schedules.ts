// The rules of schedules. A tick is a run's key, so any number of gateways start it once.
import { KeyValueStore } from "@errand/bus";
import { type Labels, messageOf, type ScheduleEntry, STREAMS, UsageError } from "@errand/protocol";
import { Cron } from "croner";
import { z } from "zod";
import { prepareRun } from "./prepare.ts";
import { idOf, RunHandle } from "./run.ts";
import type { Session } from "./session.ts";
import { startRun } from "./start.ts";
import { loadOffered, type Starter } from "./starter.ts";

export interface Schedule {
  name: string;
  path: string;
  labels: Labels;
  /** The pattern and the time zone, by which an edit is noticed. */
  timing: string;
  cron: Cron;
}

/** No tick up to `after` is still to be chosen. `last` is the latest that was, and its run `isStarting` at first. */
const Progress = z.object({
  version: z.literal(1),
  timing: z.string(),
  after: z.number(),
  last: z.string().optional(),
  isStarting: z.boolean().optional(),
});

export function scheduleOf(
  name: string,
  { cron: pattern, timezone = "UTC", labels = {} }: ScheduleEntry,
  path: string,
): Schedule {
  const fail = (key: string, message: string): never => {
    throw new UsageError(message, { at: ["schedules", name, key] });
  };
  try {
    new Intl.DateTimeFormat("en", { timeZone: timezone });
  } catch {
    fail("timezone", `"${timezone}" is not a time zone. Give a name such as Europe/Paris or UTC.`);
  }
  const fix = 'Give the minute, hour, day, month and weekday, as in "0 3 * * *".';
  let cron: Cron;
  try {
    cron = new Cron(pattern, { timezone });
  } catch (error) {
    return fail("cron", `${messageOf(error).replace(/^\w+: |\.$/g, "")}. ${fix}`);
  }
  if (!cron.nextRun()) fail("cron", `that time never comes. ${fix}`);
  return { name, path, labels, timing: `${pattern} ${timezone}`, cron };
}

/** The latest tick that is later than `after` and no later than `now`. Times are epoch milliseconds. */
export function lastTick(cron: Cron, after: number, now: number): number | undefined {
  const tickAfter = (time: number): number => cron.nextRun(new Date(time))?.getTime() ?? Infinity;
  if (tickAfter(after) > now) return undefined;
  // Downtime may have missed millions of ticks, so this searches by halves.
  let [low, high] = [after, now];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (tickAfter(middle) <= now) low = middle;
    else high = middle;
  }
  return tickAfter(low);
}

/**
 * Starts a schedule's latest tick, if one is due and the previous run is over. A tick whose task cannot be started is
 * given up, with a `UsageError`.
 */
export async function advanceSchedule(
  starter: Starter,
  schedule: Schedule,
  now: number,
): Promise<RunHandle | undefined> {
  const { session } = starter;
  const { name, timing, cron } = schedule;
  const store = new KeyValueStore(session.bus, STREAMS.gateway, Progress);
  const key = ["schedule", name];
  const { last, isStarting } = await store.change(key, { version: 1, timing: "", after: now }, async (kept) => {
    if (kept.timing !== timing) return { ...kept, timing, after: Math.max(kept.after, now) };
    const tick = kept.isStarting ? undefined : lastTick(cron, kept.after, now);
    if (tick === undefined || (await isUnderWay(session, name, kept.last))) return undefined;
    return { ...kept, after: tick, last: new Date(tick).toISOString(), isStarting: true };
  });
  if (!isStarting || last === undefined) return undefined;

  const outcome = await startTick(starter, schedule, last).catch((error: unknown) => {
    if (error instanceof UsageError) return error;
    throw error;
  });
  // Several gateways may have come this far, and the one that records the start reports it.
  let isOwn = false;
  await store.change(key, { version: 1, timing, after: now }, (kept) => {
    isOwn = kept.last === last && kept.isStarting === true;
    return isOwn ? { ...kept, isStarting: false } : undefined;
  });
  if (outcome instanceof UsageError) throw outcome;
  return isOwn ? outcome : undefined;
}

const keyOf = (name: string, tick: string): string => `schedule:${name}/${tick}`;

/** A run that waits for a person counts, since a response sets it going again. */
async function isUnderWay({ bus }: Session, name: string, tick: string | undefined): Promise<boolean> {
  const run = tick === undefined ? undefined : await RunHandle.open(bus, idOf(keyOf(name, tick)));
  return run !== undefined && ["running", "waiting"].includes(run.summary().status);
}

async function startTick(starter: Starter, { name, path, labels }: Schedule, tick: string): Promise<RunHandle> {
  const { session } = starter;
  const { app } = session;
  const setup = { loaded: await app.loadConfig(), choice: {}, labels: { ...labels, schedule: name, tick } };
  const prepared = await prepareRun(app, await loadOffered(starter, path), setup);
  return startRun(session, prepared, { key: keyOf(name, tick) });
}
