import { distrusts, networkOf, ProxyError, TRUST_ADVICE } from "@errand/network";
import {
  type Charge,
  clip,
  type Failure,
  type Model,
  type ModelOutcome,
  messageOf,
  type Reply,
} from "@errand/protocol";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { type Access, accessProblem, hasKeyHeader, headersOf, withoutSecrets } from "./access.ts";
import { AnthropicReader } from "./anthropic/reader.ts";
import { ChatReader } from "./chat/reader.ts";
import { Connection, FLEX_IDLE_MS } from "./connection.ts";
import { credentialFailure, providerFailure, TRUNCATED } from "./failures.ts";
import { platformKeyEnv } from "./hosting.ts";
import { asObject, asText, isBlank, parseExactObject, parseObject } from "./json.ts";
import { forgetCredentials, postFor } from "./platforms/index.ts";
import type { Reader } from "./reader.ts";
import type { Rendered } from "./render.ts";
import { ResponsesReader } from "./responses/reader.ts";
import { type Ceilings, ceilingsFor, runawayCheck } from "./runaway.ts";
import { baseUrlOf } from "./sdk.ts";

const READERS = { anthropic: AnthropicReader, openai: ResponsesReader, "openai-compatible": ChatReader };
const MESSAGE_LENGTH_MAX = 500;
/** A gateway gave up waiting, and the model behind it may have gone on. */
const GATEWAY_TIMEOUTS = [504, 524];
const KEEP_ALIVE = /^(ping|keep-?alive|heartbeat)$/;

interface SendOptions {
  signal: AbortSignal;
  /** Is given a function that reads the reply's text so far. */
  onDraft?(read: () => string): void;
}

/** One HTTP attempt. Never throws, and never retries. */
export async function send(model: Model, request: Rendered, options: Access & SendOptions): Promise<ModelOutcome> {
  const { env = {} } = options;
  const usualKey = hasKeyHeader(model) ? undefined : env[platformKeyEnv(model) ?? ""];
  const access = { apiKey: (options.apiKey ?? usualKey)?.trim() || undefined, env };
  const problem = accessProblem(model, access);
  if (problem) return { failure: { kind: "fatal", message: problem }, charge: "none" };
  const connection = new Connection({
    headers: headersOf(model, access),
    network: networkOf(env),
    bytesMax: ceilingsFor(request.cap).bytes,
    idleMs: model.extra?.service_tier === "flex" ? FLEX_IDLE_MS : undefined,
  });
  const outcome = await attempt(model, request, access, connection, options);
  await connection.release("reply" in outcome);
  if ("reply" in outcome) return outcome;
  const { failure } = outcome;
  if (model.platform && (!connection.isUsed || (failure.kind === "fatal" && !failure.isInvalid)))
    forgetCredentials(model);
  return {
    ...outcome,
    failure: presentable(failure, withoutSecrets(failure.message, model, access, connection.signed)),
  };
}

async function attempt(
  model: Model,
  { body, cap }: Rendered,
  access: Access,
  connection: Connection,
  { signal, onDraft }: SendOptions,
): Promise<ModelOutcome> {
  const reader = new READERS[model.provider](model);
  onDraft?.(() => reader.text());
  const abort = (): void => connection.close(new Error("it was cancelled"));
  if (signal.aborted) abort();
  signal.addEventListener("abort", abort);
  try {
    const posting = postFor(model, access).then((post) => post(model, body, connection));
    // No signal reaches an SDK's search for credentials.
    await read(await Promise.race([posting, connection.closed]), reader, ceilingsFor(cap));
    const result = reader.result();
    if (!result) throw new Error("the response ended before the reply did");
    const charge = reader.charge();
    return "reply" in result && cutSilently(result.reply, charge, cap)
      ? { failure: TRUNCATED, charge }
      : { ...result, charge };
  } catch (error) {
    if (model.platform && !connection.isUsed && !connection.error)
      return { failure: credentialFailure(model.platform, error), charge: "none" };
    return turnedAway(model, error) ?? brokenOff(model, error, connection, reader);
  } finally {
    signal.removeEventListener("abort", abort);
  }
}

async function read(response: Response, reader: Reader, ceilings: Ceilings): Promise<void> {
  if (response.headers.get("content-type")?.includes("event-stream")) {
    return readEvents(response, reader, ceilings);
  }
  const text = await response.text();
  const body = parseExactObject(text);
  if (body) return reader.body(body);
  if (/^data:/m.test(text)) return readEvents(new Response(text), reader, ceilings);
  throw new Error("the response is neither JSON nor a stream of events, so check the model's baseUrl");
}

async function readEvents(response: Response, reader: Reader, ceilings: Ceilings): Promise<void> {
  const check = runawayCheck(ceilings);
  for await (const { event: name, data } of eventsOf(response)) {
    if (data.trim() === "[DONE]") return reader.done?.();
    if (isBlank(data) || KEEP_ALIVE.test(name ?? "")) continue;
    const parsed = parseExactObject(data);
    const event = name === "error" && !parsed?.error ? { error: parsed ?? data } : parsed;
    if (!event) throw new Error("an event of the stream is not JSON");
    if (KEEP_ALIVE.test(asText(event.type))) continue;
    const output = reader.event(event);
    if (reader.ended) return;
    check(output);
  }
}

async function* eventsOf({ body }: Response): AsyncGenerator<EventSourceMessage> {
  const events: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => events.push(event) });
  const decoder = new TextDecoder();
  for await (const chunk of body ?? []) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    yield* events.splice(0);
  }
  // Some servers leave out the blank line that ends their last event.
  parser.feed("\n\n");
  yield* events;
}

/** Some servers report an ordinary end even at the cap, as llama.cpp does for Responses. */
function cutSilently({ calls }: Reply, charge: Charge, cap: number): boolean {
  const last = calls.at(-1);
  return typeof charge === "object" && charge.output >= cap && last !== undefined && !parseObject(last.arguments);
}

/** Both SDKs throw an HTTP error as an object with these fields. */
function turnedAway(model: Model, thrown: unknown): ModelOutcome | undefined {
  const { status, headers, error } = asObject(thrown);
  if (typeof status !== "number" || !(headers instanceof Headers)) return undefined;
  const failure = providerFailure(model, error ?? messageOf(thrown).replace(/^\d+ /, ""), { status, headers });
  return { failure, charge: GATEWAY_TIMEOUTS.includes(status) ? "unknown" : "none" };
}

function brokenOff(model: Model, thrown: unknown, connection: Connection, reader: Reader): ModelOutcome {
  const error = connection.error ?? thrown;
  const code = asText(asObject(error).code);
  const cause = code === "ECONNRESET" ? "the server closed the connection" : messageOf(error) || code;
  const { proxy, reached } = connection;
  const route = proxy ? ` through ${proxy.origin} (${proxy.variable})` : "";
  const message = `The call to ${baseUrlOf(model)}${route} ${reached ? "broke off" : "was not made"}: ${cause.replace(/\.$/, "")}.`;
  if (reached) return { failure: { kind: "transient", message }, charge: reader.charge() };
  if (error instanceof ProxyError) return { failure: { kind: "fatal", message }, charge: "none" };
  if (distrusts(code)) return { failure: { kind: "fatal", message: `${message} ${TRUST_ADVICE}` }, charge: "none" };
  const advice = code && ` Check ${proxy?.variable ?? "the model's baseUrl"}, and that the server is up.`;
  return { failure: { kind: "transient", message: message + advice }, charge: "none" };
}

/** Servers send whole web pages as errors. */
function presentable(failure: Failure, redacted: string): Failure {
  const line = redacted.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return { ...failure, message: clip(line, MESSAGE_LENGTH_MAX).toWellFormed() };
}
