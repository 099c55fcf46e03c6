import {
  AGENT_ROLES,
  type AgentRole,
  type Config,
  DEFAULT_POOL,
  type Lineup,
  type Model,
  type ModelChoice,
  type ModelEntry,
  UsageError,
} from "@errand/protocol";
import { VENDORS } from "./defaults.ts";
import { listingOf, nearestListed, priceOf } from "./prices.ts";
import { lookUp, mistake, type Reference } from "./references.ts";

const DEFAULT_OUTPUT_TOKENS = 8192;
const DEFAULT_CONTEXT_WINDOW = 128_000;

/** Pins the models of a run, with their prices. Without `workers` there are no pools. */
export function resolveLineup(
  config: Config,
  choice: ModelChoice,
  options: { workers: boolean; summaries?: Partial<Record<AgentRole, string>> },
): Lineup {
  const flag = (part: keyof ModelChoice): Reference | undefined => {
    const name = choice[part];
    return name === undefined ? undefined : { name, flag: `--${part}-model` };
  };
  const configured = config.parent && { name: config.parent.model, at: ["parent", "model"] };
  const pools = Object.entries(config.pools ?? {}).map(([name, { model, description, languages }]) => ({
    name,
    description,
    languages,
    reference: { name: model, at: ["pools", name, "model"] },
  }));

  // A typo is caught even in a part that this run does not use.
  const named = Object.keys(config.models ?? {}).map((name) => ({ name }));
  for (const reference of [...named, configured, ...pools.map((pool) => pool.reference), flag("worker")]) {
    if (reference) lookUp(config.models, reference);
  }

  const parent = flag("parent") ?? configured ?? pools[0]?.reference ?? flag("worker");
  if (!parent) throw noModel(config);
  const staffed =
    pools.length > 0
      ? pools
      : [{ name: DEFAULT_POOL, description: undefined, languages: undefined, reference: configured }];
  const summarizers = AGENT_ROLES.flatMap((role) => {
    const name = options.summaries?.[role];
    return name === undefined ? [] : [[role, pin(config, { name, at: ["context", "model"] })] as const];
  });
  return {
    parent: pin(config, parent),
    ...(summarizers.length > 0 && { summarizers: Object.fromEntries(summarizers) }),
    pools: (options.workers ? staffed : []).map(({ name, description, languages, reference }) => ({
      name,
      ...(description !== undefined && { description }),
      ...(languages && { languages }),
      model: pin(config, flag("worker") ?? reference ?? parent),
    })),
  };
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

function pin(config: Config, reference: Reference): Model {
  const { entry, source } = lookUp(config.models, reference);
  const { provider, model, baseUrl, effort } = entry;
  if (provider === "openai-compatible" && !baseUrl) {
    const fields = `provider: ${provider}, model: ${model}, baseUrl: http://127.0.0.1:11434/v1`;
    throw mistake(source, `"${model}" needs its server's address. Under \`models\`, write it like { ${fields} }.`);
  }
  const listing = listingOf(entry);
  const price = priceOf(entry, listing.price);
  if (!price) throw mistake(source, noPrice(entry));

  const contextWindow = entry.contextWindow ?? listing.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  const maxOutputTokens = entry.maxOutputTokens ?? Math.min(DEFAULT_OUTPUT_TOKENS, Math.ceil(contextWindow / 2));
  if (maxOutputTokens >= contextWindow) {
    const sizes = `maxOutputTokens (${maxOutputTokens}) leaves no room for input in contextWindow (${contextWindow})`;
    throw mistake(source, `For "${model}", ${sizes}. Lower the first, or raise the second.`);
  }
  const apiKeyEnv = entry.apiKeyEnv ?? (provider === "openai-compatible" ? undefined : VENDORS[provider].keyEnv);
  return {
    provider,
    model,
    ...(baseUrl && { baseUrl }),
    ...(apiKeyEnv && { apiKeyEnv }),
    price,
    contextWindow,
    maxOutputTokens,
    ...(effort && { effort }),
  };
}

function noPrice(entry: ModelEntry): string {
  const listed = nearestListed(entry);
  return [
    `No price is known for ${entry.provider}/${entry.model}, so its spending cannot be limited.`,
    ...(listed ? [`The nearest model with a price is "${listed}".`] : []),
    `If the name is right, give it an entry under \`models\` with its provider, its model and this line:`,
    "price: { input: 0, output: 0 }  # your figures, in USD a million tokens",
  ].join("\n");
}
