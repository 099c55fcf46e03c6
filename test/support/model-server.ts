import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { anthropic } from "./model-server/anthropic.ts";
import { chat } from "./model-server/chat.ts";
import { base64Length, brokenImageRule } from "./model-server/images.ts";
import { responses } from "./model-server/responses.ts";
import { brokenRule, brokenSignature, signatureOf } from "./model-server/rules.ts";

const APIS = { "/v1/messages": anthropic, "/v1/responses": responses, "/v1/chat/completions": chat };

/**
 * A stand-in for the three model APIs, on loopback. `script(request)` may be async, and answers with one of:
 *
 * - `{ text?, calls?: [{ name, arguments, id? }], usage?, stop?: "length" | "refusal" }`. `arguments` is an object or
 *   a raw string. `usage` overrides some of the token counts, which are otherwise a quarter of the sizes; null omits it.
 *   With `signed`, the reply opens with reasoning that is refused later unless all before it is as it was.
 * - `{ status, headers?, body? }`
 * - `{ raw: (response) => void }`
 *
 * A request is `{ api, model, headers, search, body, system, tools, entries, step, first, last, results, advice, images }`, and
 * gains the `usage` that it was answered with. `api` is "anthropic", "responses" or "chat". `advice` is the line on what
 * is left, which `first`, `last` and `results` are without. `images` are all those in the request, each as
 * `{ mediaType, bytes, width, height }`.
 *
 * A request that a real API would refuse gets a 400, and is kept from the script and from `requests`. That, or a script
 * that throws, makes `close()` throw, so that no test passes over it.
 */
export async function startModelServer(script, host = "127.0.0.1") {
  const requests = [];
  const problems = [];

  async function serve(incoming, response) {
    const { pathname, search } = new URL(incoming.url, "http://server");
    const api = incoming.method === "POST" && APIS[pathname];
    if (!api) return fail(response, { status: 404 });
    const body = await json(incoming).catch(() => undefined);
    // The client went away in the middle of its request.
    if (!body) return response.destroy();
    const conversation = api.read(body);
    const images = conversation.entries.flatMap(({ images = [] }) => images);
    const broken =
      brokenRule(body, conversation) ??
      api.brokenRule(body) ??
      brokenImageRule(images) ??
      brokenSignature(conversation);
    if (broken) throw new Error(`The ${api.name} API would refuse this request: ${broken}`);

    const request = {
      api: api.name,
      model: body.model,
      headers: incoming.headers,
      search,
      body,
      images,
      ...summary(conversation),
    };
    const number = requests.push(request);
    const answer = await script(request);
    if (answer.raw) return answer.raw(response);
    if (answer.status) return fail(response, answer);
    const reply = { ...replyOf(answer, number), signature: answer.signed && signatureOf(conversation) };
    request.usage =
      answer.usage === null ? undefined : { ...usageOf(api, request, reply, conversation.cap), ...answer.usage };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      api
        .events({ ...reply, usage: request.usage }, body)
        .map(frame)
        .join(""),
    );
  }

  const server = createServer((incoming, response) =>
    serve(incoming, response).catch((error) => {
      problems.push(error);
      if (response.headersSent) response.destroy();
      else fail(response, { status: 400, body: errorBody(error.message) });
    }),
  );
  await once(server.listen({ port: 0, host, backlog: 4096 }), "listening");
  return {
    url: `http://${host}:${server.address().port}`,
    requests,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      if (problems.length > 0) throw problems.splice(0)[0];
    },
  };
}

/** One event of a stream, as it goes over the wire. */
export function frame(event) {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

const ADVICE = /\n{0,2}(\[Left: [^\]]*\])$/;

function summary({ system, tools, entries: sent }) {
  const entries = sent.map((entry) => ({ ...entry, text: entry.text?.replace(ADVICE, "") }));
  const fromModel = (entry) => entry?.kind === "assistant" || entry?.kind === "call";
  const tail = entries.slice(entries.findLastIndex(fromModel) + 1);
  return {
    system,
    tools,
    entries: sent,
    advice: sent.findLast(({ kind, images }) => kind !== "user" || !images).text?.match(ADVICE)?.[1],
    step: 1 + entries.filter((entry, i) => fromModel(entry) && !fromModel(entries[i - 1])).length,
    first: joined(entries.some(fromModel) ? entries.slice(0, entries.findIndex(fromModel)) : entries),
    last: joined(tail),
    results: tail.filter(({ kind }) => kind === "result").map(({ text }) => text),
  };
}

const joined = (entries) => entries.map(({ text }) => text).join("\n\n");

function replyOf({ text = "", calls = [], stop }, number) {
  const written = calls.map(({ id, name, arguments: given = {} }, i) => ({
    id: id ?? `call_${number}_${i}`,
    name,
    arguments: typeof given === "string" ? given : JSON.stringify(given),
  }));
  return { number, text, calls: written, stop };
}

function usageOf({ imageTokens }, { body, images }, { text, calls, stop }, cap) {
  const tokens = (content) => Math.max(1, Math.ceil(content.length / 4));
  const written = tokens(text + calls.map((call) => call.name + call.arguments).join(""));
  const output = stop === "length" ? cap : Math.min(cap, written);
  const characters = images.reduce((sum, image) => sum - base64Length(image), JSON.stringify(body).length);
  const uncachedInput = images.reduce((sum, image) => sum + imageTokens(image), Math.ceil(characters / 4));
  return { uncachedInput, cacheRead: 0, cacheWrite: 0, output, reasoning: 0 };
}

const errorBody = (message) => ({ type: "error", error: { type: "api_error", message } });

function fail(response, { status, headers, body = errorBody(`scripted ${status}`) }) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}
