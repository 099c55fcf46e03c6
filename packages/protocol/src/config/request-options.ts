import { z } from "zod";
import { MaxTokensField } from "../stored/model.ts";
import { Variable } from "./variable.ts";

/** Headers that frame the request, or would have the answer come in a form that errand does not read. */
const OWN_HEADER =
  /^(host|connection|content-(length|type|encoding)|transfer-encoding|accept-encoding|expect|upgrade|proxy-authorization)$/i;
const CREDENTIAL =
  /(^|[-_])(authorization|auth|(api|subscription|functions|access|secret|virtual)[-_]?key|token|secret|password|cookie)$|^(key|sig)$/i;

/** Whether a header or a query's parameter of this name holds a key. */
const isCredential = (name: string): boolean => CREDENTIAL.test(name);

const HeaderName = z
  .string()
  .regex(/^[\w!#$%&'*+.^`|~-]+$/, "a header's name has only letters, digits and marks such as -")
  .refine((name) => !OWN_HEADER.test(name), "errand sets this header itself. Remove it");

const JOURNALLED = "what is written here is journalled, so it may hold no key. Name the key's variable in";

/**
 * The fields of a request that `extra` may not set, with the reason. Each of them could break a limit or make the bill
 * wrong.
 */
const RESERVED_FIELDS: [RegExp, string][] = [
  [
    /^(max_?(completion_?|output_?|new_?)?tokens|n(um)?_predict|ignore_eos)$/i,
    "money is reserved by the output cap, so errand sets it. Use maxOutputTokens, and maxTokensField for the field's name",
  ],
  [
    /^(n|n_cmpl|best_of|candidate_?count|prediction)$/i,
    "it would pay for more output than the cap that money is reserved by. Remove it",
  ],
  [
    /^(models?|fallbacks|route|preset)$/,
    "money is reserved at the price of this entry's model. Give another model an entry of its own",
  ],
  [
    /^(messages|input|prompt|system|instructions|tools|functions|stream|stream_options|background)$/,
    "errand writes this field itself. Remove it",
  ],
  [
    /^(previous_response_id|conversation|container|mcp_servers|plugins|web_search_options|search_parameters|context_management|compaction)$/,
    "it adds input or fees at the provider, which errand cannot reserve for. Remove it",
  ],
  [
    /^(speed|cache_control|prompt_cache_options|audio|modalities)$/,
    "it can raise the price above what errand reserves. Remove it",
  ],
];
const TIERS = ["default", "flex", "standard_only"];
/** Some servers also read the reserved fields from inside these objects. */
const WRAPPER = /^(extra_body|options|google|generation_?config)$/i;

function* reservedIn(fields: object, at: string[] = []): Generator<{ path: string[]; message: string }> {
  for (const [name, value] of Object.entries(fields)) {
    const path = [...at, name];
    const [, message] = RESERVED_FIELDS.find(([pattern]) => pattern.test(name)) ?? [];
    if (message) yield { path, message };
    if (name === "service_tier" && !TIERS.includes(value))
      yield { path, message: `another tier can cost more than errand reserves. Use one of: ${TIERS.join(", ")}` };
    if (WRAPPER.test(name) && typeof value === "object" && value) yield* reservedIn(value, path);
  }
}

/** The keys of a model's entry that add to its requests. */
export const RequestOptions = z
  .object({
    headers: z.record(
      HeaderName.refine((name) => !isCredential(name), `${JOURNALLED} headersEnv`),
      z.string().regex(/^[ -~]*$/, "a header's value is one line of ASCII"),
    ),
    headersEnv: z.record(HeaderName, Variable),
    query: z.record(
      z.string().refine((name) => !isCredential(name), `${JOURNALLED} apiKeyEnv or headersEnv`),
      z.string(),
    ),
    extra: z.record(z.string(), z.unknown()).superRefine((fields, context) => {
      for (const issue of reservedIn(fields)) context.addIssue({ code: "custom", ...issue });
    }),
    maxTokensField: MaxTokensField,
  })
  .partial();
