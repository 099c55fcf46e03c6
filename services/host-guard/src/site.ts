import type { Config } from "@errand/protocol";

/** Where host code comes from: a config on this machine, the folder that its paths start in, and their environment. */
export interface Site {
  config: Config;
  folder: string;
  /** Undefined until a command has given it to the embedded stack. */
  env: NodeJS.ProcessEnv | undefined;
}

/** @param configFile the client's. Only the embedded guard reads it; any other has a config of its own, or none. */
export type FindSite = (configFile: string | undefined) => Promise<Site | undefined>;
