import type { Config } from "@errand/protocol";

/**
 * Where the user's tools and policies come from: a config on this machine, the folder that its paths start in, and the
 * tools' environment.
 */
export interface HostConfig {
  config: Config;
  folder: string;
  /** Undefined until a command has given its environment to the embedded stack. */
  env: NodeJS.ProcessEnv | undefined;
}

/**
 * @param configFile the client's config. Only the embedded guard reads it. Any other guard has a config of its own, or
 * none.
 */
export type FindHostConfig = (configFile: string | undefined) => Promise<HostConfig | undefined>;
