import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { createParser } from "eventsource-parser";
import { Webhook } from "standardwebhooks";
import { onTestFinished } from "vitest";

export const HOOK_SECRET = `whsec_${randomBytes(32).toString("base64")}`;

/** A caller of the API. An answer is `{ status, headers, text, json }`. */
export function caller(url, token) {
  async function send(method, path, body, headers) {
    const response = await fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${token}`, ...headers },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    const json = /json/.test(response.headers.get("content-type")) ? JSON.parse(text) : undefined;
    return { status: response.status, headers: response.headers, text, json };
  }
  const get = (path, headers) => send("GET", path, undefined, headers);
  const post = (path, body, headers) => send("POST", path, body, headers);

  async function events(run, headers) {
    const found = [];
    const onEvent = ({ id, data }) => found.push({ id, ...JSON.parse(data) });
    createParser({ onEvent }).feed((await get(`/v1/runs/${run}/events`, headers)).text);
    return found;
  }
  /** Waits until the run is no longer running. */
  const settled = (run) => events(run).then(async () => (await get(`/v1/runs/${run}`)).json);
  const run = async (body, headers) => settled((await post("/v1/runs", body, headers)).json.id);
  return { get, post, events, settled, run };
}

/** A server that keeps each request. `answer` gives the status, and may never do so. */
export async function startReceiver(answer = () => 200) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const kept = { path: request.url, headers: request.headers, body };
    requests.push(kept);
    kept.status = await answer(kept);
    response.writeHead(kept.status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  /** The webhooks that were taken, once the verifier has passed them. */
  const webhooks = () =>
    requests
      .filter(({ status }) => status === 200)
      .map(({ body, headers }) => new Webhook(HOOK_SECRET).verify(body, headers));
  return { url: `http://127.0.0.1:${server.address().port}`, requests, webhooks };
}
