import {
  type Config,
  DEFAULT_POOL,
  type Model,
  type ModelAssignments,
  type ModelChoice,
  type ModelEntry,
  type NewModels,
  PUBLIC_ROLES,
  type PublicRole,
  UsageError,
} from "@errand/protocol";
import { hasKeyHeader } from "./access.ts";
import { VENDORS } from "./defaults.ts";
import { hostingOf } from "./hosting.ts";
import { optionsOf } from "./options.ts";
import { listingOf, nearestListed, periodsOf, priceOf } from "./prices.ts";
import { lookUp, mistake, type Reference } from "./references.ts";

const DEFAULT_OUTPUT_TOKENS = 8192;
const DEFAULT_CONTEXT_WINDOW = 128_000;

/** Pins the models of a run, with their prices. Without `workers` there are no pools. */
export function assignModels(
  config: Config,
  choice: ModelChoice,
  options: {
    workers: boolean;
    summaries?: Partial<Record<PublicRole, string>>;
    judges?: { name: string; index: number }[];
  },
): ModelAssignments {
  const flag = (part: keyof ModelChoice): Reference | undefined => flagOf(choice, part);
  const configured = config.parent && { name: config.parent.model, at: ["parent", "model"] };
  const pools = Object.entries(config.pools ?? {}).map(([name, { model, description, languages }]) => ({
    name,
    description,
    languages,
    reference: { name: model, at: ["pools", name, "model"] },
  }));

  // A typo is caught even in a model or pool that this run does not use.
  const named = Object.keys(config.models ?? {}).map((name) => ({ name }));
  for (const reference of [...named, configured, ...pools.map((pool) => pool.reference), flag("worker")]) {
    if (reference) fallbacksOf(config, reference);
  }

  const parent = flag("parent") ?? configured ?? pools[0]?.reference ?? flag("worker");
  if (!parent) throw noModel(config);
  const allPools =
    pools.length > 0
      ? pools
      : [{ name: DEFAULT_POOL, description: undefined, languages: undefined, reference: configured }];
  const summarizers = PUBLIC_ROLES.flatMap((role) => {
    const name = options.summaries?.[role];
    return name === undefined ? [] : [[role, pin(config, { name, at: ["context", "model"] })] as const];
  });
  const judges = (options.judges ?? []).map(
    ({ name, index }) => [name, pin(config, { name, at: ["output", "checks", index, "rubric", "model"] })] as const,
  );
  return {
    parent: pin(config, parent),
    ...(judges.length > 0 && { judges: Object.fromEntries(judges) }),
    ...(summarizers.length > 0 && { summarizers: Object.fromEntries(summarizers) }),
    pools: (options.workers ? allPools : []).map(({ name, description, languages, reference }) => ({
      name,
      ...(description !== undefined && { description }),
      ...(languages && { languages }),
      model: pin(config, flag("worker") ?? reference ?? parent),
    })),
  };
}

/** Pins only the models that the flags name. */
export function pinChoice(config: Config, choice: ModelChoice): NewModels {
  const [parent, worker] = [flagOf(choice, "parent"), flagOf(choice, "worker")];
  return { parent: parent && pin(config, parent), worker: worker && pin(config, worker) };
}

/** Pins every model that a config names, by that name. */
export function pinEach(config: Config): [string, Model][] {
  const { models = {}, parent, pools = {} } = config;
  const named = [...Object.keys(models), ...[parent ?? [], Object.values(pools)].flat().map(({ model }) => model)];
  const all = named.flatMap((name) => [name, ...fallbacksOf(config, { name }).map((fallback) => fallback.name)]);
  return [...new Set(all)].map((name) => [name, pinAlone(config, { name })]);
}

function flagOf(choice: ModelChoice, part: keyof ModelChoice): Reference | undefined {
  const name = choice[part];
  return name === undefined ? undefined : { name, flag: `--${part}-model` };
}

function noModel({ models = {} }: Config): UsageError {
  const keys = `${VENDORS.anthropic.keyEnv} or ${VENDORS.openai.keyEnv}`;
  const [name] = Object.keys(models);
  if (!name)
    return new UsageError(
      `There is no model to use. Set ${keys}, or name one under \`models\` in an errand.yaml in the working folder, or in one that --config names.`,
    );
  const message = `No model plays the parent. Add \`parent: { model: ${name} }\`, or set ${keys}.`;
  return new UsageError(message, { at: ["models"] });
}

/** A model's own fallbacks, and then theirs. Each comes once, so two models may name each other. */
function fallbacksOf({ models }: Config, first: Reference): Reference[] {
  const found = [first];
  for (const reference of found) {
    for (const [index, name] of (lookUp(models, reference).entry.fallback ?? []).entries()) {
      const fallback = { name, at: ["models", reference.name, "fallback", index] };
      if (name === reference.name) throw mistake(fallback, `"${name}" cannot be its own fallback. Name another model.`);
      if (!found.some((known) => known.name === name)) found.push(fallback);
    }
  }
  return found.slice(1);
}

function pin(config: Config, reference: Reference): Model {
  const fallback = fallbacksOf(config, reference).map((one) => pinAlone(config, one));
  return { ...pinAlone(config, reference), ...(fallback.length > 0 && { fallback }) };
}

function pinAlone(config: Config, reference: Reference): Model {
  const { entry, source } = lookUp(config.models, reference);
  const { provider, model, vision, concurrency } = entry;
  const hosting = hostingOf(entry, source);
  if (provider === "openai-compatible" && !hosting.baseUrl) {
    const fields = `provider: ${provider}, model: ${model}, baseUrl: http://127.0.0.1:11434/v1`;
    throw mistake(source, `"${model}" needs its server's address. Under \`models\`, write it like { ${fields} }.`);
  }
  if (entry.maxTokensField && provider !== "openai-compatible") {
    throw mistake(
      source,
      `maxTokensField is for openai-compatible, and ${provider} has one name for the cap. Remove it.`,
    );
  }
  if (entry.serviceTier && provider === "anthropic")
    throw mistake(source, "serviceTier is for openai and openai-compatible, as Anthropic has no flex tier. Remove it.");
  const listing = listingOf(entry);
  const price = priceOf(entry, listing.price);
  if (!price) throw mistake(source, noPrice(entry, source));
  const periods = periodsOf(entry, listing.periods);

  const contextWindow = entry.contextWindow ?? listing.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  const maxOutputTokens = entry.maxOutputTokens ?? Math.min(DEFAULT_OUTPUT_TOKENS, Math.ceil(contextWindow / 2));
  if (maxOutputTokens >= contextWindow) {
    const sizes = `maxOutputTokens (${maxOutputTokens}) leaves no room for input in contextWindow (${contextWindow})`;
    throw mistake(source, `For "${model}", ${sizes}. Lower the first, or raise the second.`);
  }
  const apiKeyEnv = entry.apiKeyEnv ?? usualKeyEnv(entry);
  return {
    provider,
    model,
    ...hosting,
    ...(apiKeyEnv && { apiKeyEnv }),
    price,
    ...(periods && { periods }),
    contextWindow,
    maxOutputTokens,
    ...(vision !== undefined && { vision }),
    ...(concurrency && { concurrency }),
    ...optionsOf(entry),
  };
}

/** A model on a platform, or whose key goes in a header of its own, is not sent the vendor's key. */
function usualKeyEnv(entry: ModelEntry): string | undefined {
  const { provider, platform } = entry;
  return provider === "openai-compatible" || platform || hasKeyHeader(entry) ? undefined : VENDORS[provider].keyEnv;
}

/**
 * The error for a model with no price. It suggests figures only if another version of the model is listed, since any
 * other guess could be far too low.
 */
function noPrice(entry: ModelEntry, { name, at }: Reference): string {
  const { provider, model } = entry;
  const near = nearestListed(entry);
  const sibling = near?.isSibling ? near : undefined;
  const { input = "INPUT", output = "OUTPUT", cacheRead = "CACHE_READ" } = sibling?.price ?? {};
  const note = sibling ? `those of ${sibling.model}, so check them` : "your figures, or 0 for a server of your own";
  const action = at?.[0] === "models" ? "give its entry the price and window below" : "add these lines to errand.yaml";
  return [
    `No price is known for ${entry.platform ?? provider}/${model}, so its spending cannot be limited.`,
    ...(near ? [`The nearest model with a price is "${near.model}".`] : []),
    `If the name is right, ${action}. Prices are in USD a million tokens.`,
    "",
    "models:",
    `  ${JSON.stringify(name)}:`,
    `    provider: ${provider}`,
    `    model: ${JSON.stringify(model)}`,
    `    price: { input: ${input}, output: ${output}, cacheRead: ${cacheRead} } # ${note}`,
    `    contextWindow: ${entry.contextWindow ?? sibling?.contextWindow ?? DEFAULT_CONTEXT_WINDOW}`,
  ].join("\n");
}
