import { addDetached, type DetachedEntry } from "@errand/bus";
import { PLATFORM_SETTING_VARIABLES, VENDORS } from "@errand/models";
import type { App } from "../app.ts";
import { startDriver } from "../group-state/detached.ts";
import type { Group } from "../group-state/group.ts";
import type { PreparedRun } from "../prepare.ts";
import type { Session } from "../session.ts";

/** Leaves a group to a driver in the background. */
export async function detachGroup(session: Session, group: Group, templates: PreparedRun[]): Promise<void> {
  const { app, bus } = session;
  if (!app.remote) await addDetached(bus, group.id, entryFor(app, templates));
  await startDriver(session, group, app);
}

function entryFor({ cwd, env }: App, templates: PreparedRun[]): DetachedEntry {
  const variables = [...new Set(templates.flatMap((template) => template.variables))];
  const pinned: DetachedEntry["pinned"] = { ERRAND_CONFIG: env.ERRAND_CONFIG ?? "" };
  for (const { keyEnv, urlEnv } of Object.values(VENDORS)) {
    pinned[urlEnv] = env[urlEnv] ?? "";
    // Another vendor's key in a later shell would change the default models.
    if (!env[keyEnv] && !variables.includes(keyEnv)) pinned[keyEnv] = "";
  }
  const isOnPlatform = templates.some(({ needs }) => Object.keys(needs?.platforms ?? {}).length > 0);
  for (const name of isOnPlatform ? PLATFORM_SETTING_VARIABLES : []) pinned[name] = env[name] ?? "";
  const hasEffects = templates.some(
    ({ task: { job }, needs }) => job.sources?.length || Object.keys(needs?.databases ?? {}).length,
  );
  return { since: Date.now(), cwd, variables, pinned, hasEffects: hasEffects || isOnPlatform };
}
