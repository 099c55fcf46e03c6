import { type Network, networkOf, PROXY_VARIABLES } from "@errand/network";
import { accountOf, type Model, type Platform } from "@errand/protocol";
import { type Access, hasKeyHeader } from "../access.ts";
import { credentialsIn } from "../hosting.ts";
import { loadSdk, type Post } from "../sdk.ts";

type Connect = (model: Model, network: Network, hasKey: boolean) => Promise<Post>;

const MODULES: Record<Platform, () => Promise<{ connect: Connect }>> = {
  bedrock: () => import("./bedrock.ts"),
  vertex: () => import("./vertex.ts"),
  azure: () => import("./azure.ts"),
};

/** A client keeps its token until that is about to expire, so it is kept for as long as its variables stay the same. */
const clients = new Map<string, { settings: string; post: Promise<Post> }>();

/** How a model's requests are sent. A platform's SDK is loaded only if it has an address to make or a token to get. */
export function postFor(model: Model, { apiKey, env = {} }: Access): Promise<Post> {
  const { platform, provider } = model;
  const hasKey = apiKey !== undefined || hasKeyHeader(model);
  if (!platform || (hasKey && (platform === "azure" || provider !== "anthropic"))) return loadSdk(provider);

  const [credentials, network] = [credentialsIn(env, platform), networkOf(env)];
  const settings = JSON.stringify([credentials, network]);
  const known = clients.get(accountOf(model));
  if (known?.settings === settings) return known.post;
  // The SDKs read only the process's own environment, and a service of the embedded stack starts with none of these.
  for (const name of Object.keys(credentialsIn(process.env, platform)))
    if (!credentials[name]) delete process.env[name];
  for (const name of PROXY_VARIABLES)
    if (name in network || name in process.env) process.env[name] = network[name] ?? "";
  Object.assign(process.env, credentials);
  const post = MODULES[platform]().then(({ connect }) => connect(model, network, hasKey));
  clients.set(accountOf(model), { settings, post });
  return post;
}

/** Has the next call look for credentials afresh, since the user may have signed in again. */
export const forgetCredentials = (model: Model): void => void clients.delete(accountOf(model));
