import { AnthropicVertex } from "@anthropic-ai/vertex-sdk";
import { fetchWith, type Network } from "@errand/network";
import type { Model } from "@errand/protocol";
import { GoogleAuth, PassThroughClient } from "google-auth-library";
import { ANTHROPIC_OPTIONS, type Post } from "../sdk.ts";
import { postThrough, postWithToken } from "./posts.ts";

const SCOPE = "https://www.googleapis.com/auth/cloud-platform";

export async function connect(model: Model, network: Network, hasKey: boolean): Promise<Post> {
  const { provider, baseUrl: baseURL, region, project: projectId } = model;
  const clientOptions = { transporterOptions: { fetchImplementation: fetchWith(network) } };
  const authClient = hasKey
    ? new PassThroughClient()
    : await new GoogleAuth({ scopes: SCOPE, projectId, clientOptions }).getClient();
  if (provider !== "anthropic") return postWithToken(provider, () => authClient.getRequestHeaders());
  return postThrough(new AnthropicVertex({ ...ANTHROPIC_OPTIONS, baseURL, region, projectId, authClient }));
}
