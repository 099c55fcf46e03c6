import { type Config, DEFAULT_POOL, type ModelChoice, ModelEntry, UsageError } from "@errand/protocol";
import { settingVariablesOf } from "./hosting.ts";
import { parseShorthand } from "./references.ts";

/** The default providers, in order of preference. */
export const VENDORS = {
  anthropic: {
    keyEnv: "ANTHROPIC_API_KEY",
    urlEnv: "ANTHROPIC_BASE_URL",
    parent: "anthropic/claude-sonnet-5-5",
    worker: "anthropic/claude-haiku-5-5",
  },
  openai: {
    keyEnv: "OPENAI_API_KEY",
    urlEnv: "OPENAI_BASE_URL",
    parent: "openai/gpt-5.6-terra",
    worker: "openai/gpt-5.6-luna",
  },
};

/**
 * Fills in what a config leaves to the environment: the parent's and workers' models, and the addresses in the SDKs'
 * usual variables. `choice` and `others` are needed because a flag or a task can name a model that the config does not.
 * No key is copied.
 */
export function withDefaults(
  config: Config,
  env: NodeJS.ProcessEnv,
  choice: ModelChoice,
  others: (string | undefined)[] = [],
): Config {
  return withAddresses(withParts(config, env, choice), env, [choice.parent, choice.worker, ...others]);
}

/**
 * Chooses the parent's and workers' models, if the config names neither. If it names only one, `assignModels` uses that
 * model for both.
 */
function withParts(config: Config, env: NodeJS.ProcessEnv, choice: ModelChoice): Config {
  if (config.parent || Object.keys(config.pools ?? {}).length > 0) return config;
  const [only, ...others] = Object.keys(config.models ?? {});
  // Whoever lists one model, perhaps a local one, does not expect a key in the shell to send the work elsewhere.
  const alone = only !== undefined && others.length === 0 && only !== choice.worker;
  // An entry under a hosted model's own name only gives the price of what the flag names.
  const onlyPrices = only === choice.parent && /^(anthropic|openai)\//.test(only ?? "");
  const vendor = Object.values(VENDORS).find(({ keyEnv }) => env[keyEnv]?.trim());
  const parts = alone && !(onlyPrices && vendor) ? { parent: only, worker: only } : vendor;
  if (!parts) return config;
  return { ...config, parent: { model: parts.parent }, pools: { [DEFAULT_POOL]: { model: parts.worker } } };
}

function withAddresses(config: Config, env: NodeJS.ProcessEnv, named: (string | undefined)[]): Config {
  const parts = [config.parent, ...Object.values(config.pools ?? {})].map((part) => part?.model);
  const fallbacks = Object.values(config.models ?? {}).flatMap(
    (one) => (typeof one === "object" && one.fallback) || [],
  );
  const direct = [...parts, ...fallbacks, ...named].filter((name) => name !== undefined);
  const written = { ...Object.fromEntries(direct.map((name) => [name, name])), ...config.models };
  const addressed = Object.entries(written).flatMap(([name, value]) => {
    const entry = typeof value === "string" ? parseShorthand(value) : value;
    const settings = entry ? settingsIn(env, entry) : [];
    return entry && settings.length > 0 ? [[name, { ...entry, ...Object.fromEntries(settings) }] as const] : [];
  });
  return addressed.length > 0 ? { ...config, models: { ...config.models, ...Object.fromEntries(addressed) } } : config;
}

/** What the environment says of the address, the region and the project that an entry leaves out. */
function settingsIn(env: NodeJS.ProcessEnv, entry: ModelEntry): [string, string | undefined][] {
  const { provider, platform } = entry;
  const variables =
    platform || provider === "openai-compatible" ? settingVariablesOf(entry) : { baseUrl: [VENDORS[provider].urlEnv] };
  return (["baseUrl", "region", "project"] as const).flatMap((key) => {
    const name = entry[key] ? undefined : variables[key]?.find((one) => env[one]?.trim());
    if (!name) return [];
    const { data, error } = ModelEntry.shape[key].safeParse(env[name]?.trim());
    if (error) throw new UsageError(`Correct or unset ${name}: ${error.issues[0]?.message}.`);
    return [[key, data]];
  });
}
