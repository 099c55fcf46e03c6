// A detached group is driven by a process that the embedded stack supervises. The stack keeps no key on disk, so after a
// restart the group waits on a list until a command comes that has the group's keys.

import { once } from "node:events";
import { type Bus, KeyValueStore } from "@errand/bus";
import { STREAMS } from "@errand/protocol";
import { spawnDriver } from "@errand/stack/drivers";
import { z } from "zod";
import type { App } from "../app.ts";
import { RunHandle } from "../run.ts";
import type { Session } from "../session.ts";
import { Group } from "./group.ts";
import { Heartbeat } from "./heartbeat.ts";

/** A driver may take this long to start, before its first heartbeat. */
const START_GRACE_MS = 30_000;
const KEY = ["detached"];

const DetachedEntry = z.object({
  /** When the group was last detached. An earlier driver that ends must not remove a later entry. */
  since: z.number(),
  cwd: z.string(),
  /** The names of the variables that the group's runs need. */
  variables: z.array(z.string()),
  /** The variables that chose the group's config and models, as they were. No key is among them. */
  pinned: z.record(z.string(), z.string()),
  /** Whether the runs use the user's tools, database or cloud account, where a stray shell's variables could misdirect them. */
  hasEffects: z.boolean(),
});
export type DetachedEntry = z.infer<typeof DetachedEntry>;

const List = z.object({ version: z.literal(1), groups: z.record(z.string(), DetachedEntry) });
type List = z.infer<typeof List>;

const storeOn = (bus: Bus): KeyValueStore<List> => new KeyValueStore(bus, STREAMS.batches, List);

/** The detached groups that are not over, by id. */
export const detachedGroups = async (bus: Bus): Promise<List["groups"]> =>
  (await storeOn(bus).get(KEY)).value?.groups ?? {};

export async function addDetached(bus: Bus, id: string, entry: DetachedEntry): Promise<void> {
  await storeOn(bus).change(KEY, { version: 1, groups: {} }, (list) => ({
    ...list,
    groups: { ...list.groups, [id]: entry },
  }));
}

/** Takes a group off the list, so that the group no longer goes on by itself. */
export async function removeDetached(bus: Bus, id: string, entry: DetachedEntry | undefined): Promise<void> {
  if (!entry) return;
  await storeOn(bus).change(KEY, { version: 1, groups: {} }, (list) => {
    const { [id]: listed, ...groups } = list.groups;
    return listed?.since === entry.since ? { ...list, groups } : undefined;
  });
}

/** A bus elsewhere has no stack that could read the group's files, so there the driver is a process of its own. */
export async function startDriver(
  session: Session,
  group: Group,
  { cwd, env }: Pick<App, "cwd" | "env">,
): Promise<void> {
  const options = { group: group.id, cwd, env: { ...env } as Record<string, string> };
  let pid: number | undefined;
  if (session.hasOwnStack) pid = (await session.ask({ verb: "drive", ...options })).processes.at(-1)?.pid;
  else {
    const child = spawnDriver(session.app.home, options, false);
    await once(child, "spawn");
    child.unref();
    pid = child.pid;
  }
  await group.heartbeat.beat(pid, START_GRACE_MS);
}

/**
 * Sets going each detached group that has lost its driver, if the caller's environment has the group's variables.
 * @param isUp whether the caller is `errand up`, which alone may lend its variables to tools and databases
 */
export async function continueDetached(
  session: Session,
  { except, isUp }: { except?: string; isUp?: boolean },
): Promise<void> {
  const { app, bus } = session;
  const isSet = (name: string): boolean => Boolean(app.env[name]?.trim());
  for (const [id, entry] of Object.entries(await detachedGroups(bus))) {
    if (id === except || (entry.hasEffects && !isUp) || !entry.variables.every(isSet)) continue;
    if (await new Heartbeat(bus, id).isAlive()) continue;
    const group = await Group.open(bus, id);
    if (!group || (group.record.halt && group.record.halt.reason !== "interrupted")) {
      await removeDetached(bus, id, entry);
      continue;
    }
    if (entry.hasEffects && !(await toolVariablesOf(group)).every(isSet)) continue;
    await group.amend(() => ({ halt: undefined }));
    await startDriver(session, group, { cwd: entry.cwd, env: { ...app.env, ...entry.pinned } });
    app.warn(`${id} was detached when the stack went down, and now goes on. \`errand cancel ${id}\` ends it.`);
  }
}

/** Only the guard knows which variables a run's tools read, and it records them in the run's plan. */
async function toolVariablesOf({ bus, items }: Group): Promise<string[]> {
  for (const item of items) {
    const run = await RunHandle.open(bus, item.run);
    if (run) return run.state.plan.variables ?? [];
  }
  return [];
}
