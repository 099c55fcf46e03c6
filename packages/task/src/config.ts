import { Config } from "@errand/protocol";
import { Source } from "./source.ts";

export interface LoadedConfig {
  config: Config;
  source: Source;
}

export async function readConfig(path: string): Promise<LoadedConfig> {
  const source = await Source.read(path);
  return { config: source.parse(Config), source };
}
