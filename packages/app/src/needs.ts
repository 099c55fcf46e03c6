import { existsSync } from "node:fs";
import { repinModels } from "@errand/host-guard";
import { credentialsIn, withDefaults } from "@errand/models";
import { networkOf } from "@errand/network";
import {
  type Config,
  DEFAULT_CONCURRENCY,
  type KeyPath,
  type Model,
  type ModelChoice,
  modelName,
  modelsIn,
  namesModel,
  type Plan,
  secretVariables,
  UsageError,
  withNewModels,
} from "@errand/protocol";
import { type Needs, siteVariable } from "@errand/stack/control";
import { attach } from "@errand/stack/embedded";
import { type LoadedConfig, readConfig } from "@errand/task";
import { databaseUrl } from "@errand/validator";
import type { App } from "./app.ts";
import { continueDetached } from "./group-state/detached.ts";
import type { Session } from "./session.ts";

type PlanParts = Pick<Plan, "lineup" | "output" | "sources" | "configFile" | "variables"> & { replay?: unknown };

const modelsOf = ({ lineup, replay }: PlanParts): Model[] => (replay ? [] : modelsIn(lineup));

/** What a run needs of the embedded stack, as far as the caller's environment has it. */
export function needsOf(app: App, plan: PlanParts, loaded: LoadedConfig | undefined): Needs {
  const { env, cwd } = app;
  const { config = {} } = loaded ?? {};
  const store = plan.output?.store;
  const secrets = modelsOf(plan).flatMap(secretVariables);
  const network = networkOf(env);
  // A shell that relies on the stack's keys, as for an approval, relies on its proxy too.
  const isBare = secrets.some((name) => !env[name]?.trim()) && !("HTTPS_PROXY" in network || "HTTP_PROXY" in network);
  return {
    pools: Object.fromEntries(
      plan.lineup.pools.map(({ name }) => [name, config.pools?.[name]?.concurrency ?? DEFAULT_CONCURRENCY]),
    ),
    providers: {
      parent: modelsOf(plan)
        .slice(0, 1)
        .map(({ provider }) => provider),
      worker: modelsOf(plan)
        .slice(1)
        .map(({ provider }) => provider),
    },
    keys: Object.fromEntries(secrets.flatMap((name) => (env[name]?.trim() ? [[name, env[name].trim()]] : []))),
    platforms: Object.fromEntries(
      modelsOf(plan).flatMap(({ platform }) => (platform ? [[platform, credentialsIn(env, platform, cwd)]] : [])),
    ),
    // A relative path is relative to this command, and not to the validator.
    databases: store?.urlEnv && env[store.urlEnv] ? { [store.urlEnv]: databaseUrl(store, { home: "", env, cwd }) } : {},
    sites: plan.sources?.length ? toolEnvironmentsOf(app, loaded) : {},
    network: isBare ? undefined : network,
    retentionFile: retentionFileOf(loaded),
  };
}

export const retentionFileOf = (loaded: LoadedConfig | undefined): string | undefined =>
  loaded?.config.retention && loaded.source.path;

const variablesOf = ({ env }: App): Record<string, string> => ({ ...env }) as Record<string, string>;

export const toolEnvironmentsOf = (app: App, loaded: LoadedConfig | undefined): Needs["sites"] =>
  loaded?.config.tools ? { [loaded.source.path]: variablesOf(app) } : {};

/** Refuses a run whose secrets are neither in this environment nor with a stack that `errand up` gave them to. */
export async function requireSecrets(
  { env, home }: App,
  plan: PlanParts,
  needs: Needs,
  loaded: LoadedConfig | undefined,
): Promise<void> {
  const store = plan.output?.store;
  const keyless = modelsOf(plan).flatMap((model) =>
    secretVariables(model).flatMap((name) => (needs.keys[name] ? [] : { model, name })),
  );
  const urlless = store?.urlEnv && !needs.databases[store.urlEnv] ? store : undefined;
  const unset = plan.variables?.filter((name) => !env[name]) ?? [];
  if (keyless.length === 0 && !urlless && unset.length === 0) return;

  const running = await attach(home);
  await running?.bus.close();
  const known = running?.status.variables ?? [];
  const missing = keyless.find(({ name }) => !known.includes(name));
  if (missing) {
    const { model, name } = missing;
    const key = name === model.apiKeyEnv ? "apiKeyEnv" : "headersEnv";
    const value = key === "apiKeyEnv" ? "that provider's key" : "the header's value";
    const message = `${name} is not set, and ${modelName(model)} needs it. Set it to ${value}.`;
    throw new UsageError(message, { at: loaded && whereIs(model, key, loaded.config) });
  }
  if (urlless && !known.includes(urlless.urlEnv ?? "")) databaseUrl(urlless, { home: "", env });
  const lost = unset.find((name) => !known.includes(siteVariable(plan.configFile ?? "", name)));
  if (lost)
    throw new UsageError(`${lost} is not set, and this run's tools read it. Set it as it was when the run started.`);
}

function whereIs(
  model: Model,
  key: "apiKeyEnv" | "headersEnv",
  { models = {}, parent, pools = {} }: Config,
): KeyPath | undefined {
  for (const [name, entry] of Object.entries(models)) {
    if (entry === modelName(model)) return ["models", name];
    if (typeof entry === "object" && entry.model === model.model) return ["models", name, ...(entry[key] ? [key] : [])];
  }
  if (parent?.model === modelName(model)) return ["parent", "model"];
  const pool = Object.keys(pools).find((name) => pools[name]?.model === modelName(model));
  return pool ? ["pools", pool, "model"] : undefined;
}

/** The names of the variables without which a run cannot go on. */
export const variablesFor = (plan: PlanParts): string[] => [
  ...modelsOf(plan).flatMap(secretVariables),
  ...(plan.output?.store?.urlEnv ? [plan.output.store.urlEnv] : []),
];

/**
 * Gives the embedded stack what runs need. Detached groups that were waiting for the same keys then go on.
 * @param driving a group that the caller drives itself
 */
export async function provide(session: Session, needs: Needs | undefined, driving?: string): Promise<void> {
  if (!needs) return;
  await session.provide(needs);
  await continueDetached(session, { except: driving });
}

/** The config at hand or, from a folder that has none, the config that the run was started with. */
export async function configFor(app: App, { configFile }: Plan): Promise<LoadedConfig | undefined> {
  const isStillThere = configFile !== undefined && !app.remote && existsSync(configFile);
  return (await app.loadConfig()) ?? (isStillThere ? readConfig(configFile) : undefined);
}

/**
 * Has the embedded stack ready for a run to go on, as before a resume or a response.
 * @param choice the models that are to replace the run's own
 * @returns the config that `configFor` finds
 */
export async function provideFor(
  session: Session,
  plan: Plan,
  choice: ModelChoice = {},
): Promise<{ config: Config; configFile?: string }> {
  const { app } = session;
  const { configFile } = plan;
  const loaded = await configFor(app, plan);
  const config = namesModel(choice) ? withDefaults(loaded?.config ?? {}, app.env, choice) : (loaded?.config ?? {});
  if (!app.remote) {
    const repin = (): Plan => ({
      ...plan,
      lineup: withNewModels(plan.lineup, repinModels(plan, config, choice) ?? {}),
    });
    const repinned = loaded ? await loaded.source.blame(undefined, repin) : repin();
    const needs = needsOf(app, repinned, loaded);
    // A run's tools stay those of the config that it was started with.
    if (plan.sources?.length && configFile) needs.sites = { [configFile]: variablesOf(app) };
    await requireSecrets(app, repinned, needs, undefined);
    await provide(session, needs);
  }
  return { config, configFile: loaded?.source.path };
}
