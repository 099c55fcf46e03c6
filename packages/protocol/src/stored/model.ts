import { z } from "zod";
import { digest } from "./files.ts";
import { Image } from "./images.ts";
import { Price, PricePeriod, Usage } from "./money.ts";

export const Provider = z.enum(["anthropic", "openai", "openai-compatible"]);
export type Provider = z.infer<typeof Provider>;

export const Platform = z.enum(["bedrock", "vertex", "azure"]);
export type Platform = z.infer<typeof Platform>;

export const MaxTokensField = z.enum(["max_tokens", "max_completion_tokens"]);

const SingleModel = z.object({
  provider: Provider,
  model: z.string(),
  /** A model on a platform always has a `baseUrl`. */
  platform: Platform.optional(),
  region: z.string().optional(),
  project: z.string().optional(),
  baseUrl: z.string().optional(),
  apiKeyEnv: z.string().optional(),
  /** The price when the run started. */
  price: Price,
  /** Only for a price that changes with time. The last period that is in force applies. */
  periods: z.array(PricePeriod).optional(),
  contextWindow: z.int().positive(),
  maxOutputTokens: z.int().positive(),
  /** Only if the config says whether the model can see images. */
  vision: z.boolean().optional(),
  effort: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional(),
  headersEnv: z.record(z.string(), z.string()).optional(),
  query: z.record(z.string(), z.string()).optional(),
  extra: z.record(z.string(), z.unknown()).optional(),
  maxTokensField: MaxTokensField.optional(),
  /** Claude is behind Chat Completions, and caches only what a request marks. */
  cacheMarkers: z.boolean().optional(),
  concurrency: z.int().positive().optional(),
});

/** A model as a run pins it. It names the key's variable, never the key. */
export const Model = SingleModel.extend({ fallback: z.array(SingleModel).optional() });
export type Model = z.infer<typeof Model>;

/** A model and its fallbacks, in the order in which they are tried. */
export const withFallbacks = (model: Model): Model[] => [model, ...(model.fallback ?? [])];

/** Tells apart the models that have limits and outages of their own, and cannot read each other's signed reasoning. */
export const accountOf = ({ provider, baseUrl, apiKeyEnv, headersEnv = {}, model, region, project }: Model): string =>
  digest(
    [
      `${provider} ${baseUrl} ${apiKeyEnv} ${model}`,
      ...Object.values(headersEnv),
      ...[region ?? [], project ?? []].flat(),
    ].join(" "),
  );

/** The variables that must be set wherever the model is called. */
export const secretVariables = ({ apiKeyEnv, headersEnv = {} }: Model): string[] =>
  [apiKeyEnv ?? [], Object.values(headersEnv)].flat();

/** The model's name as a bill shows it. */
export const modelName = ({ platform, provider, model }: Model): string => `${platform ?? provider}/${model}`;

export const ToolDefinition = z.object({
  name: z.string(),
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()),
});
export type ToolDefinition = z.infer<typeof ToolDefinition>;

/** Exactly as the model wrote it: the id may repeat, the name may be garbled, the arguments may not be JSON. */
export const ToolCall = z.object({ id: z.string(), name: z.string(), arguments: z.string() });
export type ToolCall = z.infer<typeof ToolCall>;

export const Reply = z.object({
  text: z.string(),
  calls: z.array(ToolCall),
  /** What the provider needs back, such as signed reasoning. Only that provider's adapter reads it. */
  native: z.unknown().optional(),
  /** The provider paused the turn: send it back with nothing added. */
  paused: z.boolean().optional(),
});
export type Reply = z.infer<typeof Reply>;

export const ToolResult = z.object({
  text: z.string(),
  isError: z.boolean().optional(),
  images: z.array(Image).optional(),
});
export type ToolResult = z.infer<typeof ToolResult>;

/** A turn keeps calls with their results: `results[i]` answers `reply.calls[i]`. */
export type Turn = TurnMarks &
  (
    | { role: "user"; text: string; briefed?: boolean }
    | { role: "assistant"; step?: number; reply: Reply; results: ToolResult[] }
  );

export type ReplyTurn = Extract<Turn, { role: "assistant" }>;

/** The images that a model is shown in these turns, oldest first. */
export const imagesIn = (turns: readonly Turn[]): Image[] =>
  turns.flatMap((turn) => (turn.role === "assistant" ? turn.results.flatMap(({ images = [] }) => images) : []));

interface TurnMarks {
  /**
   * What the host adds at the end of the turn. It is joined to the last text, because many servers take no user turn
   * after a result.
   */
  footer?: string;
  /** An earlier turn has changed since this turn was written. */
  displaced?: boolean;
  /** The last cut left everything up to this turn unchanged. */
  marked?: boolean;
  /** The reply's `native` by account, kept here while the agent is with another model. */
  natives?: Record<string, unknown>;
}

export interface ModelRequest {
  system: string;
  tools: readonly ToolDefinition[];
  turns: readonly Turn[];
  /** The base64 of the turns' images, by hash. A request that is rendered only to be measured needs none. */
  base64?: ReadonlyMap<string, string>;
  maxOutputTokens: number;
  /** No later request will start as this one does, so it is not worth caching. */
  once?: boolean;
}

/** Failures are classed by what happens next. */
export const FailureKind = z.enum([
  "transient", // try again
  "rate-limit", // try again, and hold back the whole pool
  "truncated", // cut at the output cap: try again with a larger one
  "malformed", // the provider threw out the model's own call: tell the model, and try again
  "overflow", // the request does not fit the context window
  "refusal", // the model declined
  "quota", // the account cannot spend: stop the run
  "fatal", // the same request would fail again
]);
export type FailureKind = z.infer<typeof FailureKind>;

export const Failure = z.object({
  kind: FailureKind,
  message: z.string(),
  retryAfterMs: z.number().nonnegative().optional(),
  /** The provider objected to the request's content, and not to the key, the model or the address. */
  isInvalid: z.literal(true).optional(),
});
export type Failure = z.infer<typeof Failure>;

/** "none": the provider turned the request away, or never got it. "unknown": it may have been charged for. */
export const Charge = z.union([Usage, z.enum(["none", "unknown"])]);
export type Charge = z.infer<typeof Charge>;

/** How one HTTP attempt ended. */
export const ModelOutcome = z.union([
  z.object({ reply: Reply, charge: Charge }),
  z.object({ failure: Failure, charge: Charge }),
]);
export type ModelOutcome = z.infer<typeof ModelOutcome>;
