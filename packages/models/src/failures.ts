import { inspect } from "node:util";
import type { Failure, FailureKind, Model } from "@errand/protocol";
import { asCount, asObject, asText, type Json } from "./json.ts";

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

const QUOTA =
  /insufficient_quota|credit_balance_exhausted|(usage|spend)_limit_(exceeded|reached)|billing_(error|hard_limit|not_active)|credit balance is too low|reached your specified .{0,30}usage limits/i;
const OVERFLOW =
  /context_length_exceeded|exceed_context_size|request_too_large|(prompt|input) is too long|maximum (context|prompt) length|exceeds? .{0,40}context (window|size|length|limit)|context (window|size|length) .{0,20}exceeded|input token count .{0,40}exceeds|longer than the maximum model length|reduce the length of the messages/i;
const MALFORMED = /tool_use_failed|output_parse_failed|(error parsing|failed to parse) tool call/i;
const REFUSED = /content_filter|content_policy_violation|(cyber|bio)_policy|invalid_prompt/;

/** An error inside a 200 has no status of its own. This is the one that its name stands for. */
const IMPLIED_STATUS: [RegExp, number][] = [
  [/rate_limit/, 429],
  [/authentication_error|invalid_api_key/, 401],
  [/permission_error/, 403],
  [/not_found/, 404],
  [/invalid_request/, 400],
];

/** Sorts a provider's error, whether it came with an HTTP status or inside a stream. */
export function providerFailure(model: Model, body: unknown, http?: { status: number; headers: Headers }): Failure {
  const error = unwrap(body);
  const said = asText(error.message) || asText(error.detail) || inspect(error, { depth: 3 });
  const names = [error.type, error.code, asObject(error.details).error_code].map(asText).join(" ");
  const status = http?.status ?? impliedStatus(error, names);
  const retryAfterMs = http && retryAfter(http.headers);
  // With a time to come back at, a 402 is a throttle rather than an empty account.
  const throttled = status === 402 && retryAfterMs !== undefined;
  const kind = kindOf(throttled ? 429 : status, names, said, http?.headers.get("x-should-retry"));
  const advice = adviceOn(model, kind, status, http?.headers);
  const message = `${advice}The provider answered${http ? ` ${status}` : ""}: ${said}`;
  return { kind, message, ...(retryAfterMs !== undefined && { retryAfterMs }) };
}

/** Servers wrap an error in `{ error }`, in a list, in both or in nothing. */
function unwrap(body: unknown): Json {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  const error = asObject(outer).error ?? outer;
  return typeof error === "string" ? { message: error } : asObject(error);
}

function impliedStatus(error: Json, names: string): number {
  const stated = asCount(error.status_code) ?? asCount(error.code) ?? 0;
  if (stated >= 400 && stated < 600) return stated;
  return IMPLIED_STATUS.find(([pattern]) => pattern.test(names))?.[1] ?? 500;
}

function kindOf(status: number, names: string, said: string, shouldRetry: string | null | undefined): FailureKind {
  const text = `${names} ${said}`;
  if (status === 402 || QUOTA.test(text)) return "quota";
  if (status === 429) return shouldRetry === "false" ? "fatal" : "rate-limit";
  if (status === 413 || OVERFLOW.test(text)) return "overflow";
  if (MALFORMED.test(text)) return "malformed";
  if (REFUSED.test(names)) return "refusal";
  if (shouldRetry === "true") return "transient";
  if (shouldRetry === "false") return "fatal";
  return status === 408 || status === 409 || status >= 500 ? "transient" : "fatal";
}

function retryAfter(headers: Headers): number | undefined {
  const number = (text: string): number => (/^\d{1,12}(\.\d+)?$/.test(text) ? Number(text) : Number.NaN);
  const after = headers.get("retry-after") ?? "";
  const date = /^[a-z]{3}/i.test(after) ? Date.parse(after) : Number.NaN;
  const waits = [number(headers.get("retry-after-ms") ?? ""), number(after) * 1000, Math.max(0, date - Date.now())];
  return waits.find(Number.isFinite);
}

function adviceOn(model: Model, kind: FailureKind, status: number, headers: Headers | undefined): string {
  if (kind === "quota") return "The account cannot spend: add credit or raise its limit. ";
  if (kind !== "fatal") return "";
  if (status === 401 || status === 403) {
    return model.apiKeyEnv
      ? `Set ${model.apiKeyEnv} to a key that may use "${model.model}". `
      : "The server wants a key: name its variable in the model's apiKeyEnv. ";
  }
  if (status === 404) {
    return `Check the model's name, "${model.model}"${model.baseUrl ? `, and its baseUrl, ${model.baseUrl}` : ""}. `;
  }
  const location = status < 400 && headers?.get("location");
  return location ? `Redirects are not followed: if you trust ${location}, put its base in baseUrl. ` : "";
}
