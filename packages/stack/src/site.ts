import { dirname } from "node:path";
import type { Site } from "@errand/host-guard";
import type { LoadedConfig } from "@errand/task";
import { readConfig } from "@errand/task";

export const siteOf = ({ config, source }: LoadedConfig, env: Site["env"]): Site => ({
  config,
  folder: dirname(source.path),
  env,
});

export const siteAt = async (file: string, env: Site["env"]): Promise<Site> => siteOf(await readConfig(file), env);
