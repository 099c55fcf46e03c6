// A detached group is driven by a process that the embedded stack supervises. The stack keeps no key on disk, so after a
// restart the group waits on a list until a command comes that has the group's keys.

import { once } from "node:events";
import { detachedGroups, Group, Heartbeat, removeDetached } from "@errand/bus";
import { spawnDriver } from "@errand/stack/drivers";
import type { App } from "../app.ts";
import { RunHandle } from "../run.ts";
import type { Session } from "../session.ts";

/** A driver may take this long to start, before its first heartbeat. */
const START_GRACE_MS = 30_000;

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
