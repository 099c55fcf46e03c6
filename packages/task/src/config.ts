import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Config } from "@errand/protocol";
import { Source } from "./source.ts";

const CONFIG_FILES = ["errand.yaml", "errand.yml"];

export interface LoadedConfig {
  config: Config;
  source: Source;
}

/** Host code is never taken from the bus: a guard reads those parts from a file of its own. */
export const forTheBus = ({ policies: _policies, tools: _tools, ...config }: Config): Config => config;

/** The file that `--config` or ERRAND_CONFIG names, or else the working folder's, if it has one. */
export async function loadConfig(flag: string | undefined): Promise<LoadedConfig | undefined> {
  const path = flag || process.env.ERRAND_CONFIG || CONFIG_FILES.find((name) => existsSync(name));
  if (!path) return undefined;
  const source = await Source.read(resolve(path));
  return { config: source.parse(Config), source };
}
