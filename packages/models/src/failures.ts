import { inspect } from "node:util";
import { type Failure, type FailureKind, jsonOrText, type Model, type Platform } from "@errand/protocol";
import { asObject, asObjects, asText, isObject, type Json } from "./json.ts";
import { MALFORMED, NO_IMAGES, OVERFLOW, QUOTA, REFUSED, THROTTLED, UNREACHABLE } from "./wordings.ts";

export const TRUNCATED: Failure = {
  kind: "truncated",
  message: "The reply was cut at the output cap. Raise the model's maxOutputTokens.",
};
export const WINDOW_FULL: Failure = { kind: "overflow", message: "The reply was cut by the context window." };
export const BAD_CALL: Failure = { kind: "malformed", message: "The provider threw out the model's tool call." };

export const refusal = (why: string): Failure => ({
  kind: "refusal",
  message: why ? `The model declined: ${why}` : "The model declined.",
});

export const unfinished = (reason: string): Failure => ({
  kind: "transient",
  message: `The provider left the reply unfinished (${reason || "it gave no reason"}).`,
});

const SIGN_IN: Record<Platform, string> = {
  bedrock: "Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or run `aws sso login`.",
  vertex: "Set GOOGLE_APPLICATION_CREDENTIALS, or run `gcloud auth application-default login`.",
  azure: "Set the resource's key, or AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET, or run `az login`.",
};

/** A platform's SDK threw before it made the request. The service that issues tokens may only have been out of reach. */
export function credentialFailure(platform: Platform, thrown: unknown): Failure {
  const causes: Json[] = [];
  for (let error = thrown; error && causes.length < CAUSES_MAX; error = asObject(error).cause)
    causes.push(asObject(error));
  const said = [...new Set(causes.map(({ message }) => asText(message)))].join(" ");
  const isOutage = causes.some(({ status, statusCode, $metadata, code }) => {
    const answered = Number(status ?? statusCode ?? asObject($metadata).httpStatusCode);
    return answered === 429 || answered >= 500 || UNREACHABLE.test(`${code} ${said}`);
  });
  if (isOutage) return { kind: "transient", message: `The credentials for ${platform} could not be fetched: ${said}` };
  return {
    kind: "fatal",
    message: `No usable credentials for ${platform} were found. ${SIGN_IN[platform]} The SDK said: ${said}`,
  };
}

/** How many gateways deep a cause is looked for. */
const CAUSES_MAX = 4;

/** An error inside a 200 response has no status of its own. This table gives the status that the error's name implies. */
const IMPLIED_STATUS: [RegExp, number][] = [
  [/rate_limit/, 429],
  [/authentication_error|invalid_api_key/, 401],
  [/permission_error/, 403],
  [/not_found/, 404],
  [/invalid_request|validationException/, 400],
];

/** Sorts a provider's error, whether it came with an HTTP status or inside a stream. */
export function providerFailure(model: Model, body: unknown, http?: { status: number; headers: Headers }): Failure {
  const chain = withCauses(unwrap(body), CAUSES_MAX);
  const said = [...new Set(chain.map(wordsOf))].join(": ");
  const names = chain.flatMap(namesOf).join(" ");
  const status = http?.status ?? impliedStatus(chain, names);
  const retryAfterMs = (http && retryAfter(http.headers)) ?? retryDelay(chain);
  // A 402 that says when to retry is a throttle, and not an empty account.
  const throttled = status === 402 && retryAfterMs !== undefined;
  const kind = kindOf(throttled ? 429 : status, names, said, http?.headers.get("x-should-retry"));
  const advice = adviceOn(model, kind, status, said, http?.headers);
  const message = `${advice}The provider answered${http ? ` ${status}` : ""}: ${said}`;
  const isInvalid = kind === "fatal" && (status === 400 || status === 422);
  return { kind, message, ...(isInvalid && { isInvalid }), ...(retryAfterMs !== undefined && { retryAfterMs }) };
}

/** Servers wrap an error in `{ error }`, in a list, in both or in nothing. */
function unwrap(body: unknown): Json {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  const error = asObject(outer).error ?? outer;
  if (typeof error !== "string") return asObject(error);
  // Web frameworks give the status's name as the error, and the cause beside it.
  const message = asText(asObject(outer).message);
  return { ...asObject(outer), message: message && message !== error ? `${error}: ${message}` : error };
}

/**
 * A gateway's error, followed by the error of the server behind it. OpenRouter quotes the inner error as JSON or as
 * plain text.
 */
function withCauses(error: Json, depth: number): Json[] {
  const cause = asObject(error.metadata).raw ?? (isObject(error.error) ? error.error : undefined);
  if (!cause || depth === 0) return [error];
  const parsed = typeof cause === "string" ? jsonOrText(cause) : cause;
  return [error, ...withCauses(unwrap(parsed && typeof parsed === "object" ? parsed : cause), depth - 1)];
}

function wordsOf(error: Json): string {
  const words = error.message || error.detail || error;
  const server = asText(asObject(error.metadata).provider_name);
  return (asText(words) || inspect(words, { depth: 3 })) + (server && ` (${server})`);
}

function namesOf({ type, code, status, details, metadata }: Json): string[] {
  return [type, code, status, asObject(details).error_code, asObject(metadata).error_type].map(asText);
}

function impliedStatus(chain: Json[], names: string): number {
  const stated = chain
    .flatMap((error) => [error.status_code, error.code, error.status])
    .find((code) => (typeof code === "number" || typeof code === "string") && /^[45]\d\d$/.test(`${code}`));
  if (stated) return Number(stated);
  return IMPLIED_STATUS.find(([pattern]) => pattern.test(names))?.[1] ?? 500;
}

function kindOf(status: number, names: string, said: string, shouldRetry: string | null | undefined): FailureKind {
  const text = `${names} ${said}`;
  // This comes first, because an error about a malformed call quotes the call, which may hold any of the words below.
  if (MALFORMED.test(text)) return "malformed";
  if (status === 402 || QUOTA.test(text)) return "quota";
  const isThrottled = status === 429 || ((status === 400 || status >= 500) && THROTTLED.test(text));
  if (isThrottled) return shouldRetry === "false" ? "fatal" : "rate-limit";
  if (status === 413 || OVERFLOW.test(text)) return "overflow";
  if (REFUSED.test(names)) return "refusal";
  if (shouldRetry === "true") return "transient";
  // llama.cpp refuses an image with a 500.
  if (shouldRetry === "false" || NO_IMAGES.test(text)) return "fatal";
  return status === 408 || status === 409 || status >= 500 ? "transient" : "fatal";
}

function retryAfter(headers: Headers): number | undefined {
  const number = (text: string): number => (/^\d{1,12}(\.\d+)?$/.test(text) ? Number(text) : Number.NaN);
  const after = headers.get("retry-after") ?? "";
  const date = /^[a-z]{3}/i.test(after) ? Date.parse(after) : Number.NaN;
  const waits = [number(headers.get("retry-after-ms") ?? ""), number(after) * 1000, Math.max(0, date - Date.now())];
  return waits.find(Number.isFinite);
}

/** Google gives the wait in the body, as in `"retryDelay": "34s"`. */
function retryDelay(chain: Json[]): number | undefined {
  return chain
    .flatMap(({ details }) => asObjects(details))
    .map((detail) => Number(/^(\d{1,9}(\.\d+)?)s$/.exec(asText(detail.retryDelay))?.[1]) * 1000)
    .find(Number.isFinite);
}

function adviceOn(model: Model, kind: FailureKind, status: number, said: string, headers: Headers | undefined): string {
  if (kind === "quota") return "The account cannot spend: add credit or raise its limit. ";
  if (kind !== "fatal") return "";
  if (model.platform === "bedrock" && /model identifier is invalid|on-demand throughput/.test(said))
    return "Give the model's id as Bedrock has it, such as global.anthropic.claude-sonnet-5-5. ";
  if (status === 401 || status === 403) {
    if (model.platform && !model.apiKeyEnv)
      return `Check that your credentials for ${model.platform} are current, and may use "${model.model}". `;
    return model.apiKeyEnv
      ? `Set ${model.apiKeyEnv} to a key that may use "${model.model}". `
      : "The server wants a key: name its variable in the model's apiKeyEnv. ";
  }
  if (NO_IMAGES.test(said))
    return `If "${model.model}" cannot see images, give it \`vision: false\` in the config, and start a new run. `;
  if (status === 404) {
    return `Check the model's name, "${model.model}"${model.baseUrl ? `, and its baseUrl, ${model.baseUrl}` : ""}. `;
  }
  const location = status < 400 && headers?.get("location");
  return location ? `Redirects are not followed: if you trust ${location}, put its base in baseUrl. ` : "";
}
