import { type Config, UsageError } from "@errand/protocol";

/** Where host code comes from: a config on this machine, the folder that its paths start in, and their environment. */
export interface Site {
  config: Config;
  folder: string;
  env: NodeJS.ProcessEnv;
}

/** @param configFile the client's. Only the embedded guard reads it; any other has a config of its own, or none. */
export type FindSite = (configFile: string | undefined) => Promise<Site | undefined>;

export function requireSite(site: Site | undefined, what: string, at: string[]): Site {
  if (site) return site;
  throw new UsageError(`${what} must be named in the host-guard's errand.yaml, and it has none.`, { at });
}
