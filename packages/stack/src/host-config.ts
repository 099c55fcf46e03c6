import { dirname } from "node:path";
import type { HostConfig } from "@errand/host-guard";
import type { LoadedConfig } from "@errand/task";
import { readConfig } from "@errand/task";

export const hostConfigOf = ({ config, source }: LoadedConfig, env: HostConfig["env"]): HostConfig => ({
  config,
  folder: dirname(source.path),
  env,
});

export const hostConfigAt = async (file: string, env: HostConfig["env"]): Promise<HostConfig> =>
  hostConfigOf(await readConfig(file), env);
