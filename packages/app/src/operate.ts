import { Bus, discover, type Process } from "@errand/bus";
import { assignModels, withDefaults } from "@errand/models";
import { networkOf } from "@errand/network";
import { DEFAULT_CONCURRENCY, DEFAULT_POOL, digest } from "@errand/protocol";
import { type Needs, noNeeds } from "@errand/stack/control";
import { SERVICES } from "@errand/stack/core-services";
import { attach } from "@errand/stack/embedded";
import type { LoadedConfig } from "@errand/task";
import type { App } from "./app.ts";
import { type GatewaySettings, readGatewaySettings } from "./gateway-settings.ts";
import { continueDetached } from "./group-state/detached.ts";
import { needsOf, retentionFileOf, toolEnvironmentsOf } from "./needs.ts";
import { secretsIn } from "./prepare.ts";
import { Session } from "./session.ts";

const SERVICE_ORDER: string[] = ["nats", ...SERVICES, "gateway", "driver"];

/** Starts the embedded stack with all that the config names, and keeps it up until it is stopped. */
export async function startStack(app: App, workers: number | undefined): Promise<void> {
  const loaded = await app.loadConfig();
  const settings = await readGatewaySettings(app, loaded);
  const needs = await standingNeeds(app, loaded, settings);
  const gateway = settings && {
    cwd: app.cwd,
    env: { ...app.env, ...(loaded && { ERRAND_CONFIG: loaded.source.path }) } as Record<string, string>,
    config: digest(JSON.stringify(loaded?.config ?? {})),
  };
  await using session = await Session.open(app, { carryOn: true });
  await session.give({ verb: "up", needs, workers, gateway });
  await continueDetached(session, { isUp: true });
}

/** What any run under this config may need. A gateway cannot ask for more, so the models of its tasks count too. */
export async function standingNeeds(
  app: App,
  loaded: LoadedConfig | undefined,
  gateway: GatewaySettings | undefined,
): Promise<Needs> {
  const named = [...(gateway?.tasks.values() ?? [])].flatMap(({ models }) => models);
  return {
    ...(await needsOfConfig(app, loaded, named)),
    sites: toolEnvironmentsOf(app, loaded),
    network: networkOf(app.env),
    retentionFile: retentionFileOf(loaded),
  };
}

/** All the secrets that a gateway can see, each with its name. No task's files may hold one. */
export async function secretsOfGateway(app: App, settings: GatewaySettings): Promise<[string, string][]> {
  const loaded = await app.loadConfig();
  return [
    ...(settings.api?.tokens ?? []).map(({ secret }): [string, string] => ["a token", secret]),
    ...settings.webhooks.map(({ secret }): [string, string] => ["a webhook's secret", secret]),
    ...secretsIn(app, await standingNeeds(app, loaded, settings), loaded?.config.tools),
  ];
}

/** With no models there is still a stack to be had, for replays and for runs that bring their own config. */
async function needsOfConfig(app: App, loaded: LoadedConfig | undefined, named: string[]): Promise<Needs> {
  const config = withDefaults(loaded?.config ?? {}, app.env, {}, named);
  const needs: Needs = { ...noNeeds(), pools: { [DEFAULT_POOL]: DEFAULT_CONCURRENCY } };
  if (!config.parent && !config.pools) return needs;
  const resolve = (): Needs => {
    const lineup = assignModels(config, {}, { workers: true, judges: named.map((name, index) => ({ name, index })) });
    const all = needsOf(app, { lineup }, loaded);
    for (const [database, { urlEnv }] of Object.entries(config.databases ?? {})) {
      const output = { file: "", checks: [], store: { database, urlEnv, table: "", key: [] } };
      Object.assign(all.databases, needsOf(app, { lineup, output }, loaded).databases);
    }
    return all;
  };
  return loaded ? loaded.source.blame(undefined, resolve) : resolve();
}

/** Lists the services on the bus, and starts nothing. */
export async function listProcesses({ remote, home }: App): Promise<Process[]> {
  const embedded = remote ? undefined : await attach(home);
  const bus = remote ? await Bus.connect(remote, "client") : embedded?.bus;
  if (!bus) return [];
  // The supervisor knows its own processes, even one that is too busy to answer.
  const all = [...(await discover(bus).finally(() => bus.close())), ...(embedded?.status.processes ?? [])];
  const found = [...new Map(all.map((one) => [`${one.host} ${one.pid}`, one])).values()];
  return found.sort((a, b) => SERVICE_ORDER.indexOf(a.service) - SERVICE_ORDER.indexOf(b.service) || a.pid - b.pid);
}
