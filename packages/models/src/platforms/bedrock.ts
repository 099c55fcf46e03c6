import { AnthropicBedrock } from "@anthropic-ai/bedrock-sdk";
import { type Network, routeGlobalFetch } from "@errand/network";
import type { Model } from "@errand/protocol";
import { ANTHROPIC_OPTIONS, type Post } from "../sdk.ts";
import { postThrough } from "./posts.ts";

export async function connect({ baseUrl, region }: Model, network: Network, hasKey: boolean): Promise<Post> {
  // The SDK assumes a role or renews a session with the global `fetch`.
  await routeGlobalFetch(network);
  const options = { baseURL: baseUrl, awsRegion: region, apiKey: null, skipAuth: hasKey };
  return postThrough(new AnthropicBedrock({ ...ANTHROPIC_OPTIONS, ...options }));
}
