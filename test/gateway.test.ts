import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { Validator } from "@cfworker/json-schema";
import { validate } from "@hyperjump/json-schema/openapi-3-1";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "./support/deploy/prometheus.ts";
import { at, pdf } from "./support/documents.ts";
import { caller, HOOK_SECRET, startReceiver } from "./support/gateway.ts";
import { spansIn } from "./support/otlp.ts";
import { freePort } from "./support/ports.ts";
import { ANSWER, ANSWER_TASK, call, DONE, FLAT, gate, steps, useHome } from "./support/project.ts";

const { project } = useHome();
const TOKENS = { SHOP_TOKEN: "shop-0123456789abcdef", BANK_TOKEN: "bank-0123456789abcdef" };
const PROBLEM = "application/problem+json";
const ASK = [call("ask", { question: "Which year?" })];

/** A project whose gateway is up, with the task "job" and the tokens "shop" and "bank". */
async function gateway({
  task = ANSWER_TASK,
  script = steps({ strong: [ANSWER] }),
  shop,
  bank,
  api,
  config,
  env,
  files,
} = {}) {
  const tokens = { shop: { env: "SHOP_TOKEN", ...shop }, bank: { env: "BANK_TOKEN", ...bank } };
  const made = await project({
    task: { name: "job", ...task },
    script,
    files,
    config: { tasks: { job: "." }, api: { port: await freePort(), tokens, ...api }, ...config },
    env: { ...TOKENS, HOOK_SECRET, ...env },
  });
  const find = async (command) =>
    (await made.errand(command, "--json")).json.find(({ service }) => service === "gateway");
  const { api: url, metrics } = await find("up");
  async function kill() {
    const { pid } = await find("ps");
    process.kill(pid, "SIGKILL");
    await eventually(async () => (await find("ps"))?.pid ?? pid).not.toBe(pid);
  }
  return { ...made, url, metrics, kill, shop: caller(url, TOKENS.SHOP_TOKEN), bank: caller(url, TOKENS.BANK_TOKEN) };
}

test("a run is started with a PDF, followed, answered, announced, traced and downloaded", async () => {
  const [hooks, collector] = [await startReceiver(), await startReceiver()];
  const { shop, bank, url, sent, metrics } = await gateway({
    script: steps({
      strong: [[call("read_file", { path: "bill.pdf" }), ...ASK], [call("delegate", { task: "Help." })], ANSWER],
      cheap: [DONE],
    }),
    config: { webhooks: { all: { url: hooks.url, secretEnv: "HOOK_SECRET" } } },
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url },
  });
  const document = await (await fetch(`${url}/openapi.json`)).json();
  expect(await validate("https://spec.openapis.org/oas/3.1/schema-base", document)).toEqual({ valid: true });
  const fits = (name, value) =>
    expect(
      new Validator({ components: document.components, $ref: `#/components/schemas/${name}` }, "2020-12").validate(
        value,
      ).errors,
    ).toEqual([]);

  const request = {
    task: "job",
    inputs: { "bill.pdf": { base64: pdf([[at(72, 700, "Pay Quillon 42 euros.")]]).toString("base64") } },
    labels: { order: "7" },
  };
  const [traceId, spanId] = ["ab".repeat(16), "cd".repeat(8)];
  const started = await shop.post("/v1/runs", request, { traceparent: `00-${traceId}-${spanId}-01` });
  const { id } = started.json;
  expect(started).toMatchObject({ status: 202, json: { task: "job", caller: "shop", labels: { order: "7" } } });
  fits("StartRequest", request);
  const before = await shop.events(id);
  expect(before.slice(-2)).toMatchObject([{ type: "asked" }, { type: "ended", status: "waiting" }]);
  const { json: inbox } = await shop.get("/v1/inbox");
  expect(inbox).toMatchObject([{ run: id, question: "Which year?" }]);
  expect((await shop.get(`/v1/runs/${id}/output`)).status).toBe(409);

  const item = `/v1/inbox/${inbox[0].id}`;
  const gets = ["", "/events", "/output"].map((rest) => bank.get(`/v1/runs/${id}${rest}`));
  const posts = [`/v1/runs/${id}/cancel`, `/v1/runs/${id}/resume`, `${item}/approve`, `${item}/deny`].map((path) =>
    bank.post(path),
  );
  for (const { status } of await Promise.all([...gets, ...posts, bank.post(`${item}/answer`, { text: "1" })]))
    expect(status).toBe(404);
  expect([(await bank.get("/v1/inbox")).json, (await bank.get("/v1/runs")).json]).toEqual([
    [],
    { runs: [], next: null },
  ]);

  expect((await shop.post(`${item}/answer`, { text: "2026" })).status).toBe(200);
  expect((await shop.post(`${item}/answer`, { text: "2027" })).status).toBe(409);
  const after = await shop.events(id, { "last-event-id": before.at(-1).id });
  expect([...before, ...after]).toEqual(await shop.events(id));
  expect(after.at(-1)).toMatchObject({ type: "ended", status: "accepted" });
  for (const event of after) fits("RunEvent", event);
  expect((await shop.get(`/v1/runs/${id}/events`, { "last-event-id": after.at(-1).id })).status).toBe(204);
  expect(sent("strong")[1].results.join()).toMatch(/Quillon 42.*2026/s);
  const output = await shop.get(`/v1/runs/${id}/output`);
  expect([output.text, output.headers.get("content-disposition")]).toEqual([
    "[1]",
    expect.stringContaining("out.json"),
  ]);

  const { json: run } = await shop.get(`/v1/runs/${id}`);
  await eventually(() =>
    hooks
      .webhooks()
      .map(({ type }) => type)
      .sort(),
  ).toEqual(["run.asked", "run.ended"]);
  const hook = (type) => hooks.webhooks().find((one) => one.type === type);
  expect([hook("run.asked").data.inbox, hook("run.ended").data]).toEqual([inbox, run]);
  fits("WebhookBody", hook("run.ended"));

  await eventually(() => collector.requests.map(({ path }) => path)).toEqual(["/v1/traces"]);
  const [{ body }] = collector.requests;
  const spans = spansIn(body);
  const nameOf = (id) => spans.find((span) => span.id === id)?.name ?? id;
  expect(new Set(spans.map(({ parent, name }) => `${nameOf(parent)} > ${name}`))).toEqual(
    new Set([
      `${spanId} > invoke_workflow job`,
      "invoke_workflow job > invoke_agent parent",
      "invoke_agent parent > chat strong",
      ...["read_file", "ask", "delegate", "write_file", "submit"].map(
        (tool) => `invoke_agent parent > execute_tool ${tool}`,
      ),
      "invoke_agent parent > invoke_agent worker",
      "invoke_agent worker > chat cheap",
      "invoke_agent worker > execute_tool report",
      "execute_tool submit > check",
    ]),
  );
  expect(spans.filter(({ trace, start, end }) => trace !== traceId || end < start)).toEqual([]);
  const calls = spans.filter(({ name }) => name.startsWith("chat")).map(({ attributes }) => attributes);
  expect(calls.map((call) => [call["gen_ai.usage.input_tokens"], call["errand.usd"]])).toEqual(
    [0.003, 0.003, 0.0003, 0.003].map((usd) => [1000, usd]),
  );
  expect(spans[0].attributes).toMatchObject({ "errand.usd": run.usd, "errand.status": "accepted", "errand.run": id });
  expect(spans.find(({ name }) => name === "check").attributes["errand.check.verdict"]).toBe("passed");
  expect(`${body}`).not.toMatch(/Quillon|Which year|Do it|Help\./);
  expect(await (await fetch(metrics)).text()).toContain(
    'errand_api_requests_total{operation="startRun",status="202",token="shop"} 1',
  );
});

test("a request that is wrong, too large or too frequent gets a problem, and starts nothing", async () => {
  const { shop, bank, url, server } = await gateway({
    bank: { tasks: [], requestsPerMinute: 2 },
    api: { maxBodyMb: 0.01 },
    config: { tasks: { job: ".", leaky: "leaky", crm: "crm" }, tools: { crm: { command: "crm-server" } } },
    env: { CRM_TOKEN: "crm-0123456789abcdef" },
    files: {
      "leaky/task.yaml": { goal: "Do it.", inputs: ["notes.txt"] },
      "leaky/notes.txt": TOKENS.BANK_TOKEN,
      "crm/task.yaml": { goal: "Do it.", inputs: ["notes.txt"] },
      "crm/notes.txt": "crm-0123456789abcdef",
    },
  });
  const start = (body) => shop.post("/v1/runs", { task: "job", ...body });
  const headers = { authorization: `Bearer ${TOKENS.SHOP_TOKEN}` };
  const body = new Blob(['{"task":"other"}']).stream();
  const ofUnstatedLength = await fetch(`${url}/v1/runs`, { method: "POST", headers, body, duplex: "half" });
  expect(ofUnstatedLength.status).toBe(403);
  for (const [answer, status, detail] of [
    [caller(url, "wrong").get("/v1/runs"), 401, /Authorization: Bearer/],
    [bank.post("/v1/runs", { task: "job" }), 403, /no task "job"/],
    [start({ task: "../job" }), 403, /Its tasks are: job/],
    [start({ inputs: { a: "errand.yaml" } }), 400, /inputs.a: .*not a path or a URL/],
    [start({ inputs: { a: { path: "errand.yaml" } } }), 400, /inputs.a.path: unknown key/],
    [start({ inputs: { "../a": { content: "" } } }), 400, /cannot be an input's name/],
    [start({ inputs: { a: { base64: "?" } } }), 400, /not base64/],
    [start({ task: "leaky" }), 400, /notes.txt holds the value of a token/],
    [start({ task: "crm" }), 400, /notes.txt holds the value of CRM_TOKEN/],
    [start({ parentModel: "cheap" }), 400, /parentModel: unknown key/],
    [start({ limits: { usd: 1.01 } }), 400, /limits.usd: the task allows at most 1\./],
    [start({ limits: { time: "31m" } }), 400, /at most 1800s/],
    [start({ inputs: { a: { content: "x".repeat(11_000) } } }), 413, /at most 0.01 MB/],
    [shop.post("/v1/runs", "{"), 400, /must be JSON/],
    [shop.get("/v1/runs?limit=0"), 400, /limit/],
    [shop.get("/v1/runs/%3E"), 404, /no run/],
    [shop.get("/v1/runs/a/cancel"), 405, /only POST/],
    [shop.get("/v2"), 404, /openapi.json/],
  ]) {
    const { json, headers } = await answer;
    expect([json, headers.get("content-type")]).toMatchObject([
      { status, detail: expect.stringMatching(detail) },
      PROBLEM,
    ]);
  }
  expect((await bank.get("/v1/inbox")).status).toBe(200);
  const limited = await bank.get("/v1/inbox");
  expect([limited.status, limited.headers.get("retry-after")]).toEqual([429, expect.stringMatching(/^\d+$/)]);
  expect((await shop.get("/v1/inbox")).status).toBe(200);
  expect(server.requests).toEqual([]);
});

test("tokens share no key and no memory, and a lowered limit can be raised as far as the task's", async () => {
  const note = call("write_file", { path: "memory/note.md", content: "Kept for later." });
  const collector = await startReceiver();
  const { shop, bank, sent } = await gateway({
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url },
    task: { ...ANSWER_TASK, name: "notes", memory: "{labels.customer}" },
    script: steps({ strong: [[call("read_file", { path: "memory/note.md" }), note], ANSWER] }),
  });
  const request = { task: "job", labels: { customer: "c" } };
  const key = { "idempotency-key": "same" };
  const first = await shop.run(request, key);
  expect((await shop.post("/v1/runs", { labels: request.labels, task: "job" }, key)).json).toEqual(first);
  expect((await shop.post("/v1/runs", { ...request, limits: { usd: 0.5 } }, key)).status).toBe(422);
  const unsampled = `00-${"ef".repeat(16)}-${"cd".repeat(8)}-00`;
  expect((await bank.run(request, { ...key, traceparent: unsampled })).id).not.toBe(first.id);
  const second = await shop.run({ ...request, limits: { steps: 1 } });
  expect(second).toMatchObject({ status: "stopped", reason: "steps" });
  const resume = async (body) => (await shop.post(`/v1/runs/${second.id}/resume`, body)).status;
  expect([await resume(), await resume({ limits: { steps: 26 } }), await resume({ limits: { steps: 25 } })]).toEqual([
    409, 400, 202,
  ]);
  expect((await shop.settled(second.id)).status).toBe("accepted");
  const recalled = sent("strong")
    .filter(({ step }) => step === 2)
    .map(({ results }) => results[0].includes("Kept for later."));
  expect(recalled).toEqual([false, false, true]);

  const spans = () => collector.requests.flatMap(({ body }) => spansIn(body));
  const roots = () =>
    spans().filter(({ attributes }) => attributes["errand.run"] === second.id && attributes["errand.status"]);
  await eventually(roots).toHaveLength(2);
  const [stop, end] = roots().sort((a, b) => Number(a.start - b.start));
  expect(end).toMatchObject({
    trace: stop.trace,
    parent: stop.id,
    attributes: { "errand.status": "accepted", "errand.usd": 0.003 },
  });
  expect(
    spans().filter(({ attributes }) => attributes["errand.caller"] === "bank" && attributes["errand.label.customer"]),
  ).toEqual([]);

  const { json: page } = await shop.get("/v1/runs?task=notes&limit=1");
  const { json: rest } = await shop.get(`/v1/runs?task=notes&next=${page.next}`);
  expect([...page.runs, ...rest.runs, rest.next]).toMatchObject([{ id: second.id }, { id: first.id }, null]);
});

test("a follow-up is its token's own, and its events and its trace hold nothing of the earlier run", async () => {
  const collector = await startReceiver();
  const { shop, bank, sent, folder } = await gateway({
    script: steps({ strong: [ANSWER, [call("write_file", { path: "out.json", content: "[2]" }), call("submit")]] }),
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url },
  });
  const { id } = await shop.run({ task: "job" });
  const next = (who, more) =>
    who.post(`/v1/runs/${id}/continue`, { text: "Double it.", ...more }, { "idempotency-key": "next" });
  expect([(await next(bank)).status, (await next(shop, { limits: { usd: 2 } })).status]).toEqual([404, 400]);
  const lowered = { name: "job", goal: "Do it.", ...ANSWER_TASK, limits: { steps: 7 } };
  writeFileSync(join(folder, "task.yaml"), JSON.stringify(lowered));
  const more = { inputs: { "a.txt": { content: "2" } }, limits: { usd: 0.5 } };
  const { status, json: run } = await next(shop, more);
  expect([status, run]).toMatchObject([202, { caller: "shop", from: { run: id, step: 1 } }]);
  expect((await shop.events(run.id)).map(({ type }) => type)).toEqual([
    "started",
    "charged",
    "replied",
    "judged",
    "ended",
  ]);
  expect((await next(shop, more)).json.id).toBe(run.id);
  expect((await shop.get(`/v1/runs/${run.id}/output`)).text).toBe("[2]");
  expect(sent("strong")[1]).toMatchObject({
    last: expect.stringContaining("Double it."),
    advice: expect.stringContaining("7 replies, $0.50"),
  });
  const spans = () =>
    collector.requests
      .flatMap(({ body }) => spansIn(body))
      .filter(({ attributes }) => attributes["errand.run"] === run.id);
  await eventually(() => spans().map(({ name }) => name)).toEqual([
    "invoke_workflow job",
    "invoke_agent parent",
    "chat strong",
    "execute_tool write_file",
    "execute_tool submit",
    "check",
  ]);
});

test("a token's daily budget holds over runs at once, and stops no other token", async () => {
  // A call reserves about $0.09 and costs $0.062, so only three fit.
  const usage = { ...FLAT, output: 6000 };
  const { url, bank, server } = await gateway({
    api: { tokens: { thrifty: { env: "SHOP_TOKEN", budget: { day: 0.25 } }, bank: { env: "BANK_TOKEN" } } },
    script: () => ({ calls: ANSWER, usage }),
  });
  const thrifty = caller(url, TOKENS.SHOP_TOKEN);
  const runs = await Promise.all(Array.from({ length: 6 }, () => thrifty.run({ task: "job" })));
  const stopped = runs.filter(({ status }) => status !== "accepted");
  expect(stopped).toMatchObject(
    Array(3).fill({ reason: "budget", detail: expect.stringContaining("its token's daily $0.25") }),
  );
  expect(server.requests).toHaveLength(3);
  await thrifty.post(`/v1/runs/${stopped[0].id}/resume`);
  expect(await thrifty.settled(stopped[0].id)).toMatchObject({ reason: "budget", usd: 0 });
  expect((await thrifty.post(`/v1/runs/${stopped[0].id}/cancel`)).json.status).toBe("cancelled");
  expect((await bank.run({ task: "job" })).status).toBe("accepted");
});

test("across a kill, each key starts one run and each end is announced, past a receiver that never answers", async () => {
  let isBack = false;
  const [flaky, dead, collector] = [
    await startReceiver(() => (isBack ? 200 : 500)),
    await startReceiver(() => new Promise(() => {})),
    await startReceiver(),
  ];
  const held = gate();
  const { shop, kill, server } = await gateway({
    script: async () => {
      if (server.requests.length > 1) await held.pass();
      return { calls: ANSWER, usage: FLAT };
    },
    config: {
      webhooks: {
        dead: { url: dead.url, secretEnv: "HOOK_SECRET" },
        flaky: { url: flaky.url, secretEnv: "HOOK_SECRET" },
      },
    },
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "true" },
  });
  const startAll = () =>
    Promise.all(
      [..."abcd"].map(
        async (key) => (await shop.post("/v1/runs", { task: "job" }, { "idempotency-key": key })).json.id,
      ),
    );
  const ids = await startAll();
  await eventually(() => flaky.requests.length).toBeGreaterThan(0);
  const killed = kill();
  held.open();
  await killed;
  isBack = true;
  expect(await startAll()).toEqual(ids);
  await eventually(() => new Set(flaky.webhooks().map(({ data }) => data.id))).toEqual(new Set(ids));
  expect(new Set(flaky.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(4);
  expect(server.requests).toHaveLength(4);
  const inputs = () =>
    collector.requests
      .flatMap(({ body }) => spansIn(body))
      .flatMap(({ attributes }) => attributes["gen_ai.input.messages"] ?? []);
  await eventually(inputs).toContainEqual(expect.stringContaining("Do it."));
});

test("two gateways start each tick once, and never while the last run is under way", async () => {
  const { errand, start } = await project({
    task: { ...ANSWER_TASK, name: "ticking" },
    script: steps({ strong: [ASK, ANSWER] }),
    config: { tasks: { job: "." }, schedules: { often: { task: "job", cron: "* * * * * *" } } },
  });
  await errand("up");
  const second = start("serve", "gateway");
  onTestFinished(() => second.child.kill());
  await eventually(async () =>
    (await errand("ps", "--json")).json.filter(({ service }) => service === "gateway"),
  ).toHaveLength(2);
  const runs = async () => (await errand("runs", "--json")).json.filter(({ task }) => task === "ticking");
  for (const before of [[], ["accepted"], ["accepted", "accepted"]]) {
    await eventually(async () => (await runs()).map(({ status }) => status)).toEqual(["waiting", ...before]);
    if (before.length < 2) await errand("answer", (await runs())[0].inbox[0].id, "2026");
  }
  expect(new Set((await runs()).map(({ labels }) => `${labels.schedule} ${labels.tick}`)).size).toBe(3);
  second.child.kill();
  expect((await second.done).code).toBe(0);
});

test("a mistake in the gateway's config is refused with its line, and a config without a gateway stops it", async () => {
  const taken = createServer().listen(0, "127.0.0.1");
  await once(taken, "listening");
  onTestFinished(() => taken.close());
  const up = async (config) =>
    (await project({ config: { tasks: { job: "." }, ...config }, env: TOKENS })).errand("up");
  for (const [config, message] of [
    [{ api: { tokens: { a: { env: "UNSET_TOKEN" } } } }, /errand.yaml:\d+: api.tokens.a.env: UNSET_TOKEN is not set/],
    [{ api: { tokens: { a: { env: "SHOP_TOKEN" }, b: { env: "SHOP_TOKEN" } } } }, /same value as the token a/],
    [{ webhooks: { a: { url: "http://127.0.0.1", secretEnv: "SHOP_TOKEN" } } }, /SHOP_TOKEN is not in base64/],
    [{ schedules: { a: { task: "jobs", cron: "* * * * *" } } }, /schedules.a.task: .*Did you mean "job"/],
    [{ api: { port: taken.address().port, tokens: {} } }, /Cannot serve the API: .*EADDRINUSE/],
  ])
    expect(await up(config)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(await up({})).toMatchObject({ code: 0, stdout: expect.not.stringContaining("gateway") });
});
