import { existsSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { resolve } from "node:path";
import type { Address } from "@errand/bus";
import { Home } from "@errand/stack/home";
import type { LoadedConfig } from "@errand/task";

const CONFIG_FILES = ["errand.yaml", "errand.yml"];

export interface AppOptions {
  /** Where relative paths start. */
  cwd: string;
  /** Holds the keys, and the variables that name the home, the config and the bus. */
  env: NodeJS.ProcessEnv;
  /** A config file that outranks ERRAND_CONFIG and the working folder's. */
  config?: string;
  warn(warning: string): void;
}

/** The surroundings in which errand is called. Every verb reads them here, and never from the process. */
export class App {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly warn: (warning: string) => void;
  readonly home: Home;
  /** The bus that ERRAND_URL names. Without one, errand uses the home's embedded stack. */
  readonly remote: Address | undefined;
  /** The config file that the caller has named, which outranks any other. */
  readonly config: string | undefined;

  constructor({ cwd, env, config, warn }: AppOptions) {
    const { ERRAND_HOME: home, ERRAND_URL: url, ERRAND_CREDS: creds } = env;
    this.cwd = cwd;
    this.env = env;
    this.warn = warn;
    this.config = config;
    this.home = new Home(this.resolve(home || ".errand"));
    this.remote = url ? { url, creds: creds ? this.resolve(creds) : undefined } : undefined;
  }

  /** False where no run can exist yet, so that a look at an empty folder creates no home. */
  get hasRuns(): boolean {
    return this.remote !== undefined || this.home.hasBus;
  }

  /** Who the journal says that a response came from. */
  get person(): string {
    return `${this.env.USER || userInfo().username}@${hostname()}`;
  }

  resolve(path: string): string {
    return resolve(this.cwd, path);
  }

  /** Where the outputs of a run or a group go, unless the caller names another folder. */
  outputsOf(id: string): string {
    return this.home.file("outputs", id);
  }

  async loadConfig(): Promise<LoadedConfig | undefined> {
    const path = this.config || this.env.ERRAND_CONFIG || CONFIG_FILES.find((name) => existsSync(this.resolve(name)));
    return path ? (await import("@errand/task/config")).readConfig(this.resolve(path)) : undefined;
  }
}
