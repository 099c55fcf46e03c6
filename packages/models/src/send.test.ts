import { once } from "node:events";
import { Readable } from "node:stream";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { anthropic } from "../../../test/support/model-server/anthropic.ts";
import { chat } from "../../../test/support/model-server/chat.ts";
import { connect, modelOf, openStream, outcomeOf, PROVIDERS } from "../../../test/support/model-server/client.ts";
import { responses } from "../../../test/support/model-server/responses.ts";
import { frame } from "../../../test/support/model-server.ts";
import { Connection, IDLE_MS } from "./connection.ts";
import { send } from "./index.ts";

const USAGE = { uncachedInput: 10, cacheRead: 20, cacheWrite: 30, output: 40, reasoning: 5 };
const CALL = { id: "a", name: "read_file", arguments: '{"path":"é😀"}' };
const APIS = { anthropic, openai: responses, "openai-compatible": chat };
const failed = (kind, charge, message = "") => ({
  failure: { kind, message: expect.stringContaining(message) },
  charge,
});

describe.each(PROVIDERS)("%s", (provider) => {
  const eventsOf = (call = CALL) =>
    APIS[provider]
      .events({ number: 1, text: "", calls: [call], usage: USAGE }, { stream_options: { include_usage: true } })
      .map(frame);
  /** The stream up to the first fragment of a call's arguments, and that fragment with other text. */
  const opened = (text) => {
    const events = eventsOf({ ...CALL, arguments: "@@" });
    const at = events.findIndex((event) => event.includes("@"));
    return [events.slice(0, at).join(""), events[at].replace("@", text)];
  };
  const endless = (head, piece) => ({
    raw(response) {
      openStream(response).write(head);
      Readable.from(
        (function* () {
          for (;;) yield piece;
        })(),
      ).pipe(response);
    },
  });

  test("reads text, calls as written, and usage", async () => {
    const calls = [CALL, { id: "a", name: "bad name", arguments: '{"path":' }];
    expect(await outcomeOf(provider, { text: "Hi", calls, usage: USAGE })).toMatchObject({
      reply: { text: "Hi", calls },
      charge: USAGE,
    });
  });

  test("missing or all-zero usage is unknown", async () => {
    for (const usage of [null, { uncachedInput: 0, output: 0 }]) {
      expect(await outcomeOf(provider, { text: "Hi", usage })).toMatchObject({ reply: {}, charge: "unknown" });
    }
  });

  test("a cut or refused reply is billed, and gives no call", async () => {
    expect(await outcomeOf(provider, { calls: [CALL], usage: USAGE, stop: "length" })).toEqual(
      failed("truncated", USAGE),
    );
    expect(await outcomeOf(provider, { calls: [CALL], usage: USAGE, stop: "refusal" })).toEqual(
      failed("refusal", USAGE),
    );
  });

  test("an unclosed call at the cap is cut, whatever the server says", async () => {
    const usage = { ...USAGE, output: 8192 };
    expect(await outcomeOf(provider, { calls: [{ ...CALL, arguments: "{" }], usage })).toEqual(
      failed("truncated", usage),
    );
    expect(await outcomeOf(provider, { calls: [CALL], usage })).toHaveProperty("reply");
  });

  test.each(["end", "destroy"])("a stream that stops early (%s) is no reply", async (how) => {
    const raw = (response) => openStream(response).write(opened("{}").join(""), () => response[how]());
    expect(await outcomeOf(provider, { raw })).toEqual(failed("transient", "unknown", "broke off"));
  });

  test("reads a stream with CRLF, no last newline and the wrong content type", async () => {
    const body = eventsOf().join("").trimEnd().replaceAll("\n", "\r\n");
    expect(await outcomeOf(provider, { status: 200, body })).toMatchObject({ reply: { calls: [CALL] }, charge: USAGE });
  });

  test("does not wait for the connection to close after the last event", async () => {
    const raw = (response) => openStream(response).write(eventsOf().join(""));
    expect(await outcomeOf(provider, { raw })).toMatchObject({ reply: { calls: [CALL] }, charge: USAGE });
  });

  test("keep-alives are not fragments", async () => {
    const waiting = `: waiting\n\n${frame({ type: "ping" })}`.repeat(5000);
    const raw = (response) => openStream(response).end(waiting + eventsOf().join(""));
    expect(await outcomeOf(provider, { raw })).toHaveProperty("reply");
  });

  test.each([
    ["empty fragments", "", "blank fragments"],
    ["white space", " ", "blank fragments"],
    ["short fragments", "a", "output cap"],
    ["long fragments", "a".repeat(5000), "output cap"],
  ])("cuts off endless %s", async (_, text, message) => {
    const { call } = await connect(provider, () => endless(...opened(text)));
    expect(await call({ maxOutputTokens: 100 })).toEqual(failed("transient", "unknown", message));
  });

  test("cuts off an endless line", async () => {
    expect(await outcomeOf(provider, endless("data: ", "a".repeat(65_536)))).toEqual(
      failed("transient", "unknown", "output cap"),
    );
  });

  test.each([false, true])("an abort hangs up and leaves the charge unknown (streaming: %s)", async (streaming) => {
    const controller = new AbortController();
    let closed = null;
    const raw = (response) => {
      closed = once(response, "close");
      if (streaming) openStream(response).write(opened("{").join(""), () => controller.abort());
      else controller.abort();
    };
    const { call } = await connect(provider, () => ({ raw }));
    expect(await call({}, { signal: controller.signal })).toEqual(failed("transient", "unknown", "cancelled"));
    await closed;
  });

  test("a request that never left costs nothing", async () => {
    const { call, server } = await connect(provider, () => ({}));
    expect(await call({}, { signal: AbortSignal.abort() })).toEqual(failed("transient", "none", "cancelled"));
    expect(await call({}, { apiKey: "sk-a\nb" })).toEqual(failed("fatal", "none", "TEST_KEY"));
    expect(server.requests).toEqual([]);
    await server.close();
    expect(await call()).toEqual(failed("transient", "none", "ECONNREFUSED"));
  });

  test("a connection dropped after the request may have been charged", async () => {
    expect(await outcomeOf(provider, { raw: (response) => response.destroy() })).toEqual(
      failed("transient", "unknown"),
    );
  });

  /** A server that answers each request as the next of these functions says, and notes the connections. */
  async function watched(...answers) {
    const sockets = [];
    const raw = (response) => {
      if (!sockets.includes(response.socket)) sockets.push(response.socket);
      (answers.shift() ?? whole)(response);
    };
    return { ...(await connect(provider, () => ({ raw }))), sockets };
  }
  const whole = (response) => openStream(response).end(eventsOf().join(""));

  test("reuses a connection, and closes it once it is idle", async () => {
    const { call, sockets } = await watched();
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    for (let i = 0; i < 3; i++) expect(await call()).toHaveProperty("reply");
    expect(sockets).toHaveLength(1);
    vi.advanceTimersByTime(3000);
    await once(sockets[0], "close");
    expect(await call()).toHaveProperty("reply");
    expect(sockets).toHaveLength(2);
  });

  test("a request lost on a reused connection may have been charged, and ends the reuse", async () => {
    const { call, sockets } = await watched(whole, (response) => response.socket.resetAndDestroy());
    await call();
    expect(await call()).toEqual(failed("transient", "unknown", "closed the connection"));
    for (let i = 0; i < 2; i++) expect(await call()).toHaveProperty("reply");
    expect(sockets).toHaveLength(3);
  });

  test.each([
    ["says that it closes", (response) => whole(response.setHeader("connection", "close"))],
    ["is llama.cpp", (response) => whole(response.setHeader("server", "llama.cpp"))],
    ["leaves its stream open", (response) => openStream(response).write(eventsOf().join(""))],
  ])("takes a new connection after a server that %s", async (_, first) => {
    const { call, sockets } = await watched(first);
    for (let i = 0; i < 2; i++) expect(await call()).toHaveProperty("reply");
    expect(sockets).toHaveLength(2);
    if (!sockets[0].closed) await once(sockets[0], "close");
  });

  test("makes one attempt, and hides the key that an error quotes", async () => {
    const body = `<html>\n${"x".repeat(460)} sk-test-secret ${"y".repeat(9000)}`;
    const { call, server } = await connect(provider, () => ({ status: 500, body }));
    const { failure } = await call();
    expect(server.requests).toHaveLength(1);
    expect(failure.message).toMatch(/^.{400,499}…$/);
    expect(failure.message).not.toContain("sk-");
  });

  test("follows no redirect", async () => {
    const other = await connect(provider, () => ({}));
    const location = `${other.server.url}/v1/messages`;
    expect(await outcomeOf(provider, { status: 307, headers: { location } })).toEqual(
      failed("fatal", "none", location),
    );
    expect(other.server.requests).toEqual([]);
  });

  test("a web page is not a reply", async () => {
    expect(await outcomeOf(provider, { status: 200, body: "<html>" })).toEqual(
      failed("transient", "unknown", "baseUrl"),
    );
  });

  test("sends nothing that it finds in the environment", async () => {
    onTestFinished(() => vi.unstubAllEnvs());
    for (const vendor of ["OPENAI", "ANTHROPIC"]) {
      for (const name of ["API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"])
        vi.stubEnv(`${vendor}_${name}`, "leak");
      vi.stubEnv(`${vendor}_CUSTOM_HEADERS`, "Authorization: leak\nX-Other: leak");
    }
    const { call, server } = await connect(provider, () => ({ text: "ok" }));
    await call({}, { apiKey: undefined });
    await call({}, { apiKey: "sk-mine\n" });
    const headers = server.requests.map((request) => request.headers);
    expect(JSON.stringify(headers)).not.toContain("leak");
    expect(headers.map(({ authorization }) => authorization)).toEqual([undefined, "Bearer sk-mine"]);
  });
});

test("a vendor's model without a key names the variable", async () => {
  const outcome = await send(modelOf("openai"), {}, { apiKey: " ", signal: AbortSignal.abort() });
  expect(outcome).toEqual(failed("fatal", "none", "Set TEST_KEY"));
});

test("keep-alives hold a connection for an hour, and silence ends it", async () => {
  let response = null;
  const raw = (opened) => {
    response = openStream(opened);
    response.flushHeaders();
  };
  const { server } = await connect("anthropic", () => ({ raw }));
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const connection = new Connection({ apiKey: undefined, bytesMax: 1000 });
  const body = JSON.stringify({ stream: true, max_tokens: 1, messages: [{ role: "user", content: "Go." }] });
  const reader = (await connection.fetch(`${server.url}/v1/messages`, { body })).body.getReader();
  for (let waited = 0; waited < 3_600_000; waited += IDLE_MS - 1) {
    vi.advanceTimersByTime(IDLE_MS - 1);
    response.write(": waiting\n\n");
    expect((await reader.read()).done).toBe(false);
  }
  vi.advanceTimersByTime(IDLE_MS);
  await expect(reader.read()).rejects.toThrow();
  expect(connection.error.message).toBe("the server was silent for 10 minutes");
});
