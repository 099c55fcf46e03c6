import { expect, test } from "vitest";
import { frame } from "./support/model-server.ts";
import { ANSWER, ANSWER_TASK, call, DONE, FLAT, gate, steps, useHome } from "./support/project.ts";
import { QUICK } from "./support/quick.ts";

const { project } = useHome();
const task = (limits) => ({ ...ANSWER_TASK, limits });
const fanOut = (workers, more) =>
  Array.from({ length: workers }, (_, i) => call("delegate", { task: `job ${i}`, ...more }));
const LOOK = [call("list_files")];
const FREE = { price: { input: 0, output: 0 } };
const QUOTA = {
  status: 429,
  body: { error: { type: "insufficient_quota", code: "insufficient_quota", message: "No credit." } },
};

test("eight workers with money for two reservations take turns, and never pass the limit", async () => {
  let [inFlight, most] = [0, 0];
  const two = Promise.withResolvers();
  const { run, events } = await project({
    task: task({ usd: 0.025 }),
    // A worker reserves about a cent for its cap, and is charged a hundredth of that.
    models: { strong: FREE, cheap: { price: { input: 0, output: 1 }, maxOutputTokens: 10_000 } },
    script: steps({
      strong: [fanOut(8), ANSWER],
      cheap: [
        async () => {
          most = Math.max(most, ++inFlight);
          if (inFlight === 2) two.resolve();
          await two.promise;
          inFlight--;
          return DONE;
        },
      ],
    }),
  });
  const { json } = await run();
  expect(json).toMatchObject({ status: "accepted", usd: 0.0008 });
  expect(json.agents.map(({ status }) => status)).toEqual(Array(9).fill("done"));
  expect(most).toBe(2);

  const committed = new Map();
  for (const { type, attempt, nanos } of await events(json.id)) {
    if (type.startsWith("attempt.")) committed.set(attempt, nanos);
    expect(committed.values().reduce((a, b) => a + b, 0)).toBeLessThanOrEqual(0.025e9);
  }
});

test("a run that is out of money stops before the call, and goes on from there with more", async () => {
  const { errand, server } = await project({
    task: task({ usd: 0.015 }),
    models: { strong: { price: { input: 0, output: 10 }, maxOutputTokens: 1000 } },
    script: steps({ strong: [...Array(7).fill(LOOK), ANSWER] }),
  });
  const stopped = await errand("run", ".", "--id", "short");
  expect(stopped.stdout).toMatch(/stopped \(usd\).*\$0\.01.*errand resume \w+ --set limits\.usd=/s);
  expect(stopped.code).toBe(1);
  expect(server.requests).toHaveLength(6);

  const again = await errand("resume", "short", "--json");
  expect(again.json).toMatchObject({ status: "stopped", reason: "usd", usd: 0.006 });
  const greedy = await errand("resume", "short", "--set", "limits.usd=21");
  expect(greedy).toMatchObject({ code: 2, stderr: expect.stringContaining("budget.run") });

  const resumed = await errand("resume", "short", "--set", "limits.usd=1", "--json");
  expect(resumed.json).toMatchObject({ status: "accepted", usd: 0.008 });
  expect(server.requests.map(({ step }) => step)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
});

test("a worker that pays for two steps and then fails is billed for them, and the run goes on", async () => {
  const { run, sent } = await project({
    task: task(),
    script: steps({ strong: [fanOut(1), ANSWER], cheap: [LOOK, LOOK, { status: 400 }] }),
  });
  const { json } = await run();
  expect(json).toMatchObject({ status: "accepted", usd: 0.0066, unconfirmedUsd: 0 });
  expect(json.agents[1]).toMatchObject({ status: "partial", steps: 2, usd: 0.0006 });
  expect(sent("strong")[1].last).toMatch(/partial.*scripted 400/);
  expect(json.warnings.join()).toContain("scripted 400");
});

test("a worker's own money and time end it, and not the run", async () => {
  const { run, sent } = await project({
    task: task(),
    script: steps({
      strong: [[...fanOut(1, { limits: { usd: 0.0001 } }), ...fanOut(1, { limits: { time: "1s" } })], ANSWER],
      cheap: [() => new Promise(() => {})],
    }),
  });
  const { json } = await run();
  expect(json.status).toBe("accepted");
  expect(sent("strong")[1].results).toEqual([
    expect.stringMatching(/partial.*w1's \$0.0001/),
    expect.stringMatching(/partial.*time limit/),
  ]);
});

test("a worker's time starts when it leaves the queue", async () => {
  const { run, events } = await project({
    task: task(),
    config: { pools: { narrow: { model: "cheap", concurrency: 1 } } },
    script: steps({ strong: [fanOut(3, { limits: { time: "1s" } }), ANSWER], cheap: [() => new Promise(() => {})] }),
  });
  const { json } = await run();
  const claimed = (await events(json.id)).filter(({ type }) => type === "agent.claimed").map(({ agent }) => agent);
  expect(claimed).toEqual(expect.arrayContaining(["w1", "w2", "w3"]));
});

test.skipIf(QUICK)("sixteen workers that meet a rate limit wait together, at no cost in money or steps", async () => {
  const all = Promise.withResolvers();
  let refused = 0;
  const { run, events } = await project({
    task: task(),
    script: steps({
      strong: [fanOut(16), ANSWER],
      cheap: [
        async () => {
          if (refused === 16) return DONE;
          if (++refused === 16) all.resolve();
          await all.promise;
          return { status: 429, headers: { "retry-after": "2" } };
        },
      ],
    }),
  });
  const { json } = await run();
  expect(json).toMatchObject({ status: "accepted", usd: 0.0108, unconfirmedUsd: 0 });
  expect(json.agents.slice(1)).toMatchObject(Array(16).fill({ status: "done", steps: 1 }));

  const journal = await events(json.id);
  const limited = journal.findIndex(({ type }) => type === "model.failed");
  const later = journal.slice(limited).filter(({ type }) => type === "attempt.reserved");
  for (const { at } of later) expect(Date.parse(at)).toBeGreaterThanOrEqual(Date.parse(journal[limited].at) + 2000);
});

test("when the quota runs out, queued workers send nothing, and resuming repeats no finished call", async () => {
  let credit = 2;
  const { run, errand, sent } = await project({
    task: task(),
    config: { pools: { single: { model: "cheap", concurrency: 1 } } },
    script: steps({ strong: [fanOut(20), ANSWER], cheap: [() => (credit-- > 0 ? DONE : QUOTA)] }),
  });
  const { json, code } = await run();
  expect(json).toMatchObject({ status: "stopped", reason: "provider", detail: expect.stringContaining("No credit") });
  expect(code).toBe(1);
  expect(sent("cheap")).toHaveLength(3);

  credit = Infinity;
  expect((await errand("resume", json.id, "--json")).json).toMatchObject({ status: "accepted", usd: 0.012 });
  expect(sent("cheap")).toHaveLength(21);
  expect(sent("strong")).toHaveLength(2);
});

test("a cut-off reply is billed, runs nothing, uses no step and is tried again with twice the cap", async () => {
  const cut = { stop: "length", calls: [call("write_file", '{"path":"out.json","content":"[1')] };
  const replies = [{ status: 529, headers: { "retry-after-ms": "1" } }, cut, ANSWER];
  const { run, server } = await project({
    task: task({ steps: 1 }),
    models: { strong: { provider: "anthropic", maxOutputTokens: 1000 } },
    script: steps({ strong: [() => replies.shift()] }),
  });
  expect((await run()).json).toMatchObject({ status: "accepted", usd: 0.006, agents: [{ steps: 1 }] });
  expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([1000, 1000, 2000]);
});

test("a reply with no usage is kept, and stays on the bill at its reservation", async () => {
  const { run, events } = await project({ task: task(), script: steps({ strong: [{ calls: ANSWER, usage: null }] }) });
  const { json } = await run();
  const { nanos } = (await events(json.id)).find(({ type }) => type === "attempt.reserved");
  expect(json).toMatchObject({ status: "accepted", usd: 0, unconfirmedUsd: nanos / 1e9 });
  expect(nanos).toBeGreaterThan(8192 * 10 * 1000);
});

test.skipIf(QUICK)(
  "a stream of blank fragments without end is cut off, a bounded number of times, each on the bill",
  async () => {
    const fragment = frame({
      choices: [{ index: 0, delta: { tool_calls: [{ index: 0, function: { arguments: " " } }] } }],
    });
    const raw = (response) => {
      const pour = () => response.destroyed || response.write(fragment.repeat(100), () => setImmediate(pour));
      response.writeHead(200, { "content-type": "text/event-stream" });
      pour();
    };
    const { run, server } = await project({
      task: task(),
      models: { strong: { price: { input: 0, output: 10 }, maxOutputTokens: 1000 } },
      script: () => ({ raw }),
    });
    expect((await run()).json).toMatchObject({ status: "stopped", reason: "provider", usd: 0, unconfirmedUsd: 0.06 });
    expect(server.requests).toHaveLength(6);
  },
);

test("a provider that ignores the output cap is billed in full, and stops the run", async () => {
  const { run, server } = await project({
    task: task({ usd: 0.2 }),
    script: steps({ strong: [{ calls: LOOK, usage: { ...FLAT, output: 50_000 } }] }),
  });
  expect((await run()).json).toMatchObject({
    status: "stopped",
    reason: "usd",
    usd: 0.502,
    detail: expect.stringContaining("cap"),
  });
  expect(server.requests).toHaveLength(1);
});

test("cancelling a run whose workers are calling cancels them, and their calls stay on the bill", async () => {
  const [calling, hungUp] = [gate(), Promise.withResolvers()];
  const raw = (response) => {
    response.on("close", hungUp.resolve);
    calling.pass();
  };
  const { run, errand, server } = await project({
    task: task(),
    script: steps({ strong: [fanOut(1)], cheap: [{ raw }] }),
  });
  const running = run("--id", "doomed");
  await calling.reached;
  expect((await errand("cancel", "doomed")).code).toBe(0);

  const { json, code } = await running;
  expect(json).toMatchObject({
    status: "cancelled",
    usd: 0.003,
    agents: [{ status: "cancelled" }, { status: "cancelled" }],
  });
  expect(json.unconfirmedUsd).toBeGreaterThan(0.008);
  expect(code).toBe(1);
  await hungUp.promise;
  expect(await errand("resume", "doomed", "--json")).toMatchObject({ code: 1, json: { status: "cancelled" } });
  expect(server.requests).toHaveLength(2);
});

test("Prometheus's figures are the bill's", async () => {
  const { run, errand } = await project({
    task: { ...task(), name: "metered" },
    script: steps({ strong: [fanOut(2), ANSWER], cheap: [DONE] }),
  });
  const { id } = (await run()).json;
  const urls = (await errand("ps", "--json")).json.flatMap(({ metrics }) => metrics ?? []);
  const text = (await Promise.all(urls.map(async (url) => (await fetch(url)).text()))).join("");
  const worker = 'task="metered",role="worker",pool="general",model="openai-compatible/cheap"';
  expect(text).toContain(`errand_cost_usd_total{${worker}} 0.0006`);
  expect(text).toContain(`errand_tokens_total{${worker},kind="uncached_input"} 2000`);
  expect(text).toContain(
    `errand_agent_cost_usd{run="${id}",agent="parent",role="parent",model="openai-compatible/strong"} 0.006`,
  );
  expect(text).toContain('errand_runs_total{task="metered",status="accepted"} 1');
});
