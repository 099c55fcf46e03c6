import { setTimeout as sleep } from "node:timers/promises";
import { Bus, discover, type Process } from "@errand/bus";
import { type LoadedConfig, loadConfig } from "@errand/client";
import { preload, resolveLineup, withDefaults } from "@errand/models";
import { networkOf } from "@errand/network";
import {
  type Config,
  DEFAULT_CONCURRENCY,
  DEFAULT_POOL,
  Name,
  Provider,
  type ServiceName,
  UsageError,
} from "@errand/protocol";
import { needsOf, sitesOf } from "../needs.ts";
import { serve as runInProcess, SERVICES } from "../services.ts";
import { remoteAddress, Session } from "../session.ts";
import { siteAt } from "../site.ts";
import { type Needs, noNeeds, order } from "../stack/control.ts";
import { attach } from "../stack/embedded.ts";
import { Home } from "../stack/home.ts";
import { stopOrphanedNats } from "../stack/nats.ts";
import { oneLine, paint, print, printJson, table } from "../view/terminal.ts";

const POLL_MS = 25;
const DOWN_TIMEOUT_MS = 5000;
const SERVICE_ORDER: string[] = ["nats", ...SERVICES];

function embeddedHome(command: string): Home {
  if (!remoteAddress()) return new Home();
  throw new UsageError(`\`errand ${command}\` is for the embedded stack, and ERRAND_URL names another bus. Unset it.`);
}

/** `errand up` */
export async function up(flags: { workers?: number; config?: string; json?: boolean }): Promise<number> {
  embeddedHome("up");
  const loaded = await loadConfig(flags.config);
  const needs = { ...(await needsOfConfig(loaded)), sites: sitesOf(loaded), network: networkOf(process.env) };
  await using session = await Session.open({ carryOn: true });
  await session.give({ verb: "up", needs, workers: flags.workers });
  return await ps(flags);
}

/** With no models there is still a stack to be had, for replays and for runs that bring their own config. */
async function needsOfConfig(loaded: LoadedConfig | undefined): Promise<Needs> {
  const config = withDefaults(loaded?.config ?? {}, process.env, {});
  const needs: Needs = { ...noNeeds(), pools: { [DEFAULT_POOL]: DEFAULT_CONCURRENCY } };
  if (!config.parent && !config.pools) return needs;
  const resolve = (): Needs => {
    const lineup = resolveLineup(config, {}, { workers: true });
    const all = needsOf({ lineup }, loaded);
    for (const [database, { urlEnv }] of Object.entries(config.databases ?? {})) {
      const output = { file: "", checks: [], store: { database, urlEnv, table: "", key: [] } };
      Object.assign(all.databases, needsOf({ lineup, output }, loaded).databases);
    }
    return all;
  };
  return loaded ? loaded.source.blame(undefined, resolve) : resolve();
}

/** `errand down`. Runs under way are stopped, and can be resumed. */
export async function down({ json }: { json?: boolean }): Promise<number> {
  const home = embeddedHome("down");
  const running = await attach(home);
  if (running) await order(running.bus, { verb: "down" }, DOWN_TIMEOUT_MS).finally(() => running.bus.close());
  // A command that comes meanwhile may start a new stack, which is then none of this one's business.
  while (home.isSupervised && home.natsState()?.pid === running?.status.processes[0]?.pid) await sleep(POLL_MS);
  const lock = home.hasBus && home.lock(0);
  if (lock) await stopOrphanedNats(home).finally(() => lock.close());
  if (json) printJson({ stopped: running !== undefined });
  else print(running ? "The stack is down." : "No stack was running.");
  return 0;
}

/** `errand ps`. It starts nothing. */
export async function ps({ json }: { json?: boolean }): Promise<number> {
  const processes = await listProcesses();
  const rows = processes.map(({ service, pool, pid, host, metrics }) =>
    [service, pool, `${pid}`, host, metrics].map((cell) => oneLine(cell ?? "")),
  );
  const [head = "", ...lines] = table([["service", "pool", "pid", "host", "metrics"], ...rows]);
  if (json) printJson(processes);
  else
    print(
      rows.length > 0 ? [paint("dim", head), ...lines].join("\n") : "Nothing is running. `errand up` starts the stack.",
    );
  return 0;
}

export async function listProcesses(): Promise<Process[]> {
  const remote = remoteAddress();
  const embedded = remote ? undefined : await attach(new Home());
  const bus = remote ? await Bus.connect(remote, "client") : embedded?.bus;
  if (!bus) return [];
  // The supervisor knows its own processes, even one that is too busy to answer.
  const all = [...(await discover(bus).finally(() => bus.close())), ...(embedded?.status.processes ?? [])];
  const found = [...new Map(all.map((one) => [`${one.host} ${one.pid}`, one])).values()];
  return found.sort((a, b) => SERVICE_ORDER.indexOf(a.service) - SERVICE_ORDER.indexOf(b.service) || a.pid - b.pid);
}

interface ServeFlags {
  pool?: string;
  port?: number;
  host?: string;
  config?: string;
}

/** `errand serve`: one service in the foreground, on the bus that ERRAND_URL names or else on the home's. */
export async function serve(name: ServiceName, flags: ServeFlags): Promise<number> {
  if (flags.pool !== undefined && name !== "worker") throw new UsageError("--pool is for `errand serve worker`.");
  const config = (await loadConfig(flags.config))?.config;
  const pools = config?.pools;
  const pool = name === "worker" ? (flags.pool ?? Object.keys(pools ?? {})[0] ?? DEFAULT_POOL) : undefined;
  if (pool !== undefined && (!Name.safeParse(pool).success || (pools && !Object.hasOwn(pools, pool)))) {
    const fix = pools ? `The config has: ${Object.keys(pools).join(", ")}.` : "Use letters, digits, - and _.";
    throw new UsageError(`--pool: there is no pool "${pool}". ${fix}`);
  }
  const home = new Home();
  const remote = remoteAddress();
  if (config && (name === "parent" || name === "worker")) await Promise.all(providersOf(config).map(preload));
  await using _holdsTheStack = remote ? undefined : await Session.open();
  await runInProcess(name, {
    address: remote ?? home.address(name) ?? { url: "" },
    home,
    pool,
    env: process.env,
    host: flags.host ?? "127.0.0.1",
    port: flags.port ?? 0,
    concurrency: () => pools?.[pool ?? ""]?.concurrency ?? DEFAULT_CONCURRENCY,
    async loadConfig() {
      const loaded = await loadConfig(flags.config);
      return loaded && withDefaults(loaded.config, process.env, {});
    },
    findSite: () => siteAt(flags.config, process.env),
    onReady() {},
  });
  return 0;
}

/** Those whose SDKs are worth having ready, so that a first call, or a takeover, does not wait for one to load. */
function providersOf({ models = {}, parent, pools = {} }: Config): Provider[] {
  const entries = [...Object.values(models), parent?.model ?? "", ...Object.values(pools).map(({ model }) => model)];
  return entries.flatMap(
    (entry) => Provider.safeParse(typeof entry === "string" ? entry.split("/")[0] : entry.provider).data ?? [],
  );
}
