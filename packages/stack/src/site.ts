import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { type LoadedConfig, loadConfig } from "@errand/client";
import type { Site } from "@errand/host-guard";
import type { Plan } from "@errand/protocol";
import { remoteAddress } from "./session.ts";

export async function siteAt(file: string | undefined, env: Site["env"]): Promise<Site | undefined> {
  const loaded = await loadConfig(file);
  return loaded && { config: loaded.config, folder: dirname(loaded.source.path), env };
}

/** The config at hand or, from a folder that has none, the one that the run was started with. */
export async function configOfRun({ configFile }: Plan, flag: string | undefined): Promise<LoadedConfig | undefined> {
  const isStillThere = configFile !== undefined && !remoteAddress() && existsSync(configFile);
  return (await loadConfig(flag)) ?? (isStillThere ? loadConfig(configFile) : undefined);
}
