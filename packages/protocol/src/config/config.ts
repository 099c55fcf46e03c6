import { z } from "zod";
import { Platform, Provider } from "../stored/model.ts";
import { Name } from "../stored/model-assignments.ts";
import { Language } from "../stored/tools.ts";
import { isHostPattern } from "../web.ts";
import { Retention } from "./duration.ts";
import { GatewayConfig } from "./gateway.ts";
import { RequestOptions } from "./request-options.ts";
import { isBuiltInPolicy } from "./task-context.ts";
import { ToolSource } from "./user-tools.ts";
import { Variable } from "./variable.ts";

const BaseUrl = z
  .url({ protocol: /^https?$/, error: "give a whole address, such as http://127.0.0.1:11434/v1", abort: true })
  .refine((text) => {
    const { username, password, search } = new URL(text);
    return !(username || password || search);
  }, "an address is journalled, so it may hold no password or query; name the key's variable in apiKeyEnv, and put other parameters under query");

const PrivateAddress = z
  .string()
  .refine(
    (text) => isHostPattern(text) || z.cidrv4().or(z.cidrv6()).safeParse(text).success,
    "give a host or a range with no scheme or path, such as 127.0.0.1:8080, wiki.internal or 10.1.0.0/16",
  );

const rate = z.number().nonnegative();

export const ModelEntry = z.strictObject({
  provider: Provider,
  model: z.string().min(1),
  platform: Platform.optional(),
  region: z
    .string()
    .regex(/^[a-z][a-z0-9-]*$/, "give the region's id, such as us-east-1 or europe-west1")
    .optional(),
  project: z
    .string()
    .regex(/^[a-z0-9][a-z0-9.:-]*$/, "give the project's id, such as my-project-123")
    .optional(),
  baseUrl: BaseUrl.optional(),
  apiKeyEnv: Variable.optional(),
  price: z.strictObject({ input: rate, output: rate, cacheRead: rate, cacheWrite: rate }).partial().optional(),
  contextWindow: z.int().positive().optional(),
  maxOutputTokens: z.int().positive().optional(),
  vision: z.boolean().optional(),
  effort: z.string().min(1).optional(),
  fallback: z.array(z.string().min(1)).optional(),
  concurrency: z.int().positive().optional(),
  serviceTier: z.enum(["default", "flex"]).optional(),
  ...RequestOptions.shape,
});
export type ModelEntry = z.infer<typeof ModelEntry>;

const PoolEntry = z.strictObject({
  model: z.string().min(1),
  concurrency: z.int().positive().optional(),
  description: z.string().optional(),
  languages: z.array(Language).optional(),
});

/** The operator's `errand.yaml`. A model is referred to by its name under `models`, or as `provider/model`. */
export const Config = z.strictObject({
  models: z.record(z.string(), z.union([z.string(), ModelEntry])).optional(),
  parent: z.strictObject({ model: z.string().min(1) }).optional(),
  pools: z.record(Name, PoolEntry).optional(),
  budget: z
    .strictObject({ run: z.number().nonnegative(), day: z.number().nonnegative().max(1e6) })
    .partial()
    .optional(),
  retention: Retention.optional(),
  databases: z.record(Name, z.strictObject({ urlEnv: Variable })).optional(),
  tools: z.record(Name, ToolSource).optional(),
  web: z.strictObject({ private: z.array(PrivateAddress).optional() }).optional(),
  policies: z
    .record(
      Name.refine((name) => !isBuiltInPolicy(name), "a built-in policy has that name. Choose another"),
      z.string().min(1),
    )
    .optional(),
  ...GatewayConfig.shape,
});
export type Config = z.infer<typeof Config>;

export const DEFAULT_POOL = "general";
export const DEFAULT_CONCURRENCY = 64;
export const DEFAULT_BUDGET_USD = 20;
