import type { BaseAnthropic } from "@anthropic-ai/sdk/client";
import type { Provider } from "@errand/protocol";
import { loadSdk, type Post, requestOptions } from "../sdk.ts";

/** Claude's platform SDKs move the model from the body to the address, and then sign the request. */
export const postThrough =
  (client: BaseAnthropic): Post =>
  ({ headers, query }, body, connection) => {
    const fetch: typeof globalThis.fetch = (url, init) => {
      connection.signed = Object.fromEntries(new Headers(init?.headers));
      return connection.fetch(url, init);
    };
    return client.post("/v1/messages", { ...requestOptions(`${body}`, fetch, headers), query }).asResponse();
  };

/** For a platform that takes the vendor's own API, with a token in place of a key. */
export async function postWithToken(provider: Provider, headersOf: () => Promise<Headers>): Promise<Post> {
  const post = await loadSdk(provider);
  return async (model, body, connection) => {
    connection.signed = Object.fromEntries(await headersOf());
    return post(model, body, connection);
  };
}
