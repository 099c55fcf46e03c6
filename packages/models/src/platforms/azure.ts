import { DefaultAzureCredential, getBearerTokenProvider } from "@azure/identity";
import { authoritiesOf, type Network } from "@errand/network";
import type { Model } from "@errand/protocol";
import type { Post } from "../sdk.ts";
import { postWithToken } from "./posts.ts";

export function connect({ provider }: Model, network: Network): Promise<Post> {
  const scope = `https://${provider === "anthropic" ? "ai" : "cognitiveservices"}.azure.com/.default`;
  const credential = new DefaultAzureCredential({ tlsOptions: { ca: authoritiesOf(network) } });
  const token = getBearerTokenProvider(credential, scope);
  return postWithToken(provider, async () => new Headers({ authorization: `Bearer ${await token()}` }));
}
