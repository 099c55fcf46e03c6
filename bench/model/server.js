// A scripted, streaming Chat Completions server. It reads only the two ends of a request and parses no JSON, since its
// own time would count for every contender and flatten the ratios.
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { answer } from "../child.js";
import { MARKER, now } from "./play.js";

const HEAD_BYTES = 16_384;
const TAIL_BYTES = 1024;
const BACKLOG = 4096;
const KEEP_ALIVE_MS = 600_000;
/** A call's id holds its step, so a request that is sent again gets the same reply. */
const CALL_ID = '"call_step';

/** @type {Map<string, import("./play.js").Play & { requests: import("./play.js").Request[], hung: Map<string, Function> }>} */
const plays = new Map();
const hangs = new EventEmitter();

/**
 * @param {Buffer} body
 * @param {number} askedAt
 * @param {import("node:http").ServerResponse} response
 * @returns {void}
 */
function respond(body, askedAt, response) {
  const [, name, agent] = MARKER.exec(body.latin1Slice(0, Math.min(HEAD_BYTES, body.length))) ?? [];
  const lastCall = body.lastIndexOf(CALL_ID) + CALL_ID.length;
  const step = lastCall < CALL_ID.length ? 0 : Number.parseInt(body.latin1Slice(lastCall, lastCall + 6), 10) + 1;
  const play = plays.get(name);
  const isMeasured = agent !== "parent";
  const turn = play?.[isMeasured ? "agent" : "parent"]?.[step];
  if (!turn || (turn.expect && body.lastIndexOf(turn.expect) < 0)) {
    const message = `Step ${step} of agent ${agent} is off the script. It ends: ${body.subarray(-TAIL_BYTES)}`;
    console.error(message);
    response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } }));
    return;
  }
  const request = { agent, step, askedAt };
  if (isMeasured) play.requests.push(request);
  const reply = () => {
    stream(turn, `${step}_${agent}`, body.length, response);
    request.answeredAt = now();
  };
  if (turn.hang && !play.hung.has(agent)) {
    if (play.hung.set(agent, reply).size === play.agents) hangs.emit(name);
    return;
  }
  if (isMeasured && play.delayMs) setTimeout(reply, play.delayMs);
  else reply();
}

/**
 * @param {import("./play.js").Turn} turn
 * @param {string} id
 * @param {number} bytesIn
 * @param {import("node:http").ServerResponse} response
 * @returns {void}
 */
function stream({ calls = [], text = "" }, id, bytesIn, response) {
  const chunk = { id: `chatcmpl-${id}`, object: "chat.completion.chunk", created: 0, model: "scripted" };
  const choose = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
  const input = Math.ceil(bytesIn / 4);
  const events = [
    choose({ role: "assistant", content: text }),
    ...calls.flatMap(({ name, args }, index) => [
      choose({
        tool_calls: [{ index, id: `call_step${id}_${index}`, type: "function", function: { name, arguments: "" } }],
      }),
      choose({ tool_calls: [{ index, function: { arguments: JSON.stringify(args) } }] }),
    ]),
    choose({}, calls.length > 0 ? "tool_calls" : "stop"),
    { choices: [], usage: { prompt_tokens: input, completion_tokens: 20, total_tokens: input + 20 } },
  ];
  const lines = events.map((event) => `data: ${JSON.stringify({ ...chunk, ...event })}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" }).end(`${lines.join("")}data: [DONE]\n\n`);
}

const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
  const askedAt = now();
  const parts = [];
  request.on("data", (part) => parts.push(part)).on("end", () => respond(Buffer.concat(parts), askedAt, response));
});
await once(server.listen({ port: 0, host: "127.0.0.1", backlog: BACKLOG }), "listening");

answer({
  url: () => `http://127.0.0.1:${server.address().port}/v1`,
  stage: (play) => void plays.set(play.name, { ...play, requests: [], hung: new Map() }),
  allHung: (name) => plays.get(name).hung.size === plays.get(name).agents || once(hangs, name),
  release(name) {
    const { hung, delayMs } = plays.get(name);
    for (const [index, reply] of [...hung.values()].entries()) setTimeout(reply, (delayMs * index) / hung.size);
  },
  finish(name) {
    const { requests } = plays.get(name);
    plays.delete(name);
    return requests;
  },
});
