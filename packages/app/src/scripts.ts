import { type Bus, ScriptStore } from "@errand/bus";

/** Drops some of the scripts that `reuse` has kept under a name. */
export async function dropScripts(bus: Bus, name: string, ids: string[]): Promise<void> {
  await new ScriptStore(bus, name).change((now) => ({
    ...now,
    scripts: now.scripts.filter((script) => !ids.includes(script.id)),
  }));
}
