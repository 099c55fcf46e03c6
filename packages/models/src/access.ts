import { networkOf, proxySecrets } from "@errand/network";
import type { Model } from "@errand/protocol";
import { credentialsIn, platformKeyEnv, secretsAmong } from "./hosting.ts";

/** Anything shorter is a placeholder, and hiding it would only garble the message. */
const SECRET_LENGTH_MIN = 4;

/** What a call needs besides its model. None of this is ever stored. */
export interface Access {
  apiKey: string | undefined;
  /** Has the variables of the model's `headersEnv`, those of its platform, and those that name a proxy or certificates. */
  env?: NodeJS.ProcessEnv;
}

export const hasKeyHeader = ({ headersEnv = {} }: Pick<Model, "headersEnv">): boolean =>
  Object.keys(headersEnv).some((name) => /^(authorization|(x-)?api-key)$/i.test(name));

/** Why no call can be made, with the fix. */
export function accessProblem(model: Model, { apiKey, env = {} }: Access): string | undefined {
  const variable = model.apiKeyEnv ?? platformKeyEnv(model) ?? "the key's variable";
  if (apiKey && /[^ -~]/.test(apiKey)) return `Set ${variable} again: it holds a character that no key has.`;
  const unfit = Object.values(model.headersEnv ?? {}).find((name) => !/^[ -~]+$/.test(env[name]?.trim() ?? ""));
  if (unfit) return `Set ${unfit} again: it is empty, or holds a character that no header can.`;
  if (model.platform === "bedrock" && model.provider !== "anthropic" && !apiKey && !hasKeyHeader(model))
    return `Set ${variable}: on Bedrock, only a model with the provider anthropic takes AWS credentials.`;
  // A server of the user's own may need no key.
  if (model.baseUrl) return undefined;
  if (model.provider === "openai-compatible") return `Give "${model.model}" a baseUrl.`;
  return apiKey || model.headersEnv ? undefined : `Set ${variable}: "${model.model}" needs a key.`;
}

/** The request's own headers, by their names in lower case. */
export function headersOf(
  { platform, provider, headers = {}, headersEnv = {} }: Model,
  { apiKey, env = {} }: Access,
): Record<string, string> {
  const fromEnv = Object.entries(headersEnv).map(([name, variable]) => [name, env[variable]?.trim() ?? ""] as const);
  const azureHeader = provider === "anthropic" ? "x-api-key" : "api-key";
  return {
    ...(apiKey && (platform === "azure" ? { [azureHeader]: apiKey } : { authorization: `Bearer ${apiKey}` })),
    ...Object.fromEntries([...Object.entries(headers), ...fromEnv].map(([name, value]) => [name.toLowerCase(), value])),
  };
}

/**
 * Hides keys in an error's text, since servers and proxies quote what they were sent.
 * @param signed the headers that a platform's SDK added
 */
export function withoutSecrets(
  text: string,
  { platform, headersEnv = {} }: Model,
  { apiKey = "", env = {} }: Access,
  signed: Record<string, string>,
): string {
  const headers = [
    ...Object.values(headersEnv).map((name) => env[name]),
    signed.authorization,
    signed["x-amz-security-token"],
  ].map((value) => value?.trim().replace(/^(bearer|basic|token) +/i, "") ?? "");
  const credentials = platform ? secretsAmong(credentialsIn(env, platform)).map(([, value]) => value) : [];
  return [apiKey, ...headers, ...credentials, ...proxySecrets(networkOf(env))]
    .filter((secret) => secret.length >= SECRET_LENGTH_MIN)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length)
    .reduce((hidden, form) => hidden.replaceAll(form, "[key]"), text);
}
