import { type App, Session } from "@errand/app";
import { listProcesses, startStack } from "@errand/app/operate";
import { preload, withDefaults } from "@errand/models";
import {
  type Config,
  DEFAULT_CONCURRENCY,
  DEFAULT_POOL,
  Name,
  oneLine,
  Provider,
  type ServiceName,
  UsageError,
} from "@errand/protocol";
import { stopStack } from "@errand/stack/embedded";
import { hostConfigOf } from "@errand/stack/host-config";
import { serveInProcess } from "@errand/stack/services";
import type { JsonFlag } from "../view/terminal.ts";
import { print, printJson, printTable } from "../view/terminal.ts";

export function requireEmbedded({ remote }: App, command: string): void {
  if (remote)
    throw new UsageError(
      `\`errand ${command}\` is for the embedded stack, and ERRAND_URL names another bus. Unset it.`,
    );
}

/** `errand up` */
export async function up(app: App, flags: JsonFlag & { workers?: number }): Promise<number> {
  requireEmbedded(app, "up");
  await startStack(app, flags.workers);
  return await ps(app, flags);
}

/** `errand down`. Runs under way are stopped, and can be resumed. */
export async function down(app: App, { json }: { json?: boolean }): Promise<number> {
  requireEmbedded(app, "down");
  const stopped = await stopStack(app.home);
  if (json) printJson({ stopped });
  else print(stopped ? "The stack is down." : "No stack was running.");
  return 0;
}

/** `errand ps`. It starts nothing. */
export async function ps(app: App, { json }: { json?: boolean }): Promise<number> {
  const processes = await listProcesses(app);
  const rows = processes.map(({ service, pool, pid, host, metrics }) =>
    [service, pool, `${pid}`, host, metrics].map((cell) => oneLine(cell ?? "")),
  );
  if (json) printJson(processes);
  else if (rows.length > 0) printTable([["service", "pool", "pid", "host", "metrics"], ...rows]);
  else print("Nothing is running. `errand up` starts the stack.");
  if (!json) for (const { api } of processes) if (api) print(`\nThe HTTP API is at ${oneLine(api)}.`);
  return 0;
}

interface ServeFlags {
  pool?: string;
  port?: number;
  host?: string;
}

/** `errand serve`: one service in the foreground, on the bus that ERRAND_URL names or else on the home's. */
export async function serve(app: App, name: ServiceName, flags: ServeFlags): Promise<number> {
  if (flags.pool !== undefined && name !== "worker") throw new UsageError("--pool is for `errand serve worker`.");
  if (name === "gateway") return (await import("./gateway.ts")).serveGateway(app, flags);
  const config = (await app.loadConfig())?.config;
  const pools = config?.pools;
  const pool = name === "worker" ? (flags.pool ?? Object.keys(pools ?? {})[0] ?? DEFAULT_POOL) : undefined;
  if (pool !== undefined && (!Name.safeParse(pool).success || (pools && !Object.hasOwn(pools, pool)))) {
    const fix = pools ? `The config has: ${Object.keys(pools).join(", ")}.` : "Use letters, digits, - and _.";
    throw new UsageError(`--pool: there is no pool "${pool}". ${fix}`);
  }
  const { home, remote, env } = app;
  if (config && (name === "parent" || name === "worker")) await Promise.all(providersOf(config).map(preload));
  await using _holdsTheStack = remote ? undefined : await Session.open(app);
  await serveInProcess(name, {
    address: remote ?? home.address(name) ?? { url: "" },
    home,
    pool,
    env,
    host: flags.host ?? "127.0.0.1",
    port: flags.port ?? 0,
    concurrency: () => pools?.[pool ?? ""]?.concurrency ?? DEFAULT_CONCURRENCY,
    async loadConfig() {
      const loaded = await app.loadConfig();
      return loaded && withDefaults(loaded.config, env, {});
    },
    findHostConfig: () => app.loadConfig().then((loaded) => loaded && hostConfigOf(loaded, env)),
    readRetention: async () => (await app.loadConfig())?.config.retention,
    onReady() {},
  });
  return 0;
}

/** The providers whose SDKs are loaded ahead, so that a first call or a takeover does not wait for an SDK. */
function providersOf({ models = {}, parent, pools = {} }: Config): Provider[] {
  const entries = [...Object.values(models), parent?.model ?? "", ...Object.values(pools).map(({ model }) => model)];
  return entries.flatMap(
    (entry) => Provider.safeParse(typeof entry === "string" ? entry.split("/")[0] : entry.provider).data ?? [],
  );
}
