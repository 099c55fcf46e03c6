// The built-in context policies, and what the host keeps whatever they cut.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BOOK, CACHED_PRICE, extendsIt, isSummary, provider, reader, TOO_LONG, textOf } from "./support/long-run.ts";
import { ANSWER, ANSWER_TASK, call, DONE, gate, PRICES, steps, useHome } from "./support/project.ts";
import { QUICK } from "./support/quick.ts";

const { project } = useHome();
const RULES = "Never round a price.\nKeep «quotes» as they are.";
const SMALL = { contextWindow: 32_768, price: CACHED_PRICE };

const reading = ({ context, model = {}, task = {}, files, ...rest }) =>
  project({
    task: {
      ...ANSWER_TASK,
      goal: "GOAL",
      instructions: "INSTRUCTIONS",
      rules: RULES,
      inputs: ["book.txt"],
      limits: { steps: 2000, usd: 20 },
      context,
      ...task,
    },
    files: { "book.txt": BOOK, ...files },
    models: { strong: { price: CACHED_PRICE, ...model }, cheap: { ...model, price: PRICES.cheap } },
    ...rest,
  });
const stepsOf = (server) => server.requests.filter((request) => request.own);
const breaksIn = (requests) =>
  requests.flatMap((request, index) => (index > 0 && !extendsIt(request, requests[index - 1]) ? index + 1 : []));

test.each(["anthropic", "openai", "openai-compatible"])(
  "on %s, mask cuts seldom, leaves a file and no stale signature, and show names each break",
  async (name) => {
    const script = reader(40, {
      more(step, request) {
        const [masked] = textOf(request).match(/\.results\/masked\/[\d.]+txt/) ?? [];
        return {
          signed: true,
          miss: step === 5,
          ...(step === 40 && { calls: [call("read_file", { path: masked }), call("list_files")] }),
        };
      },
    });
    const { run, server, errand } = await reading({
      context: { policy: "mask" },
      model: { provider: name },
      script: provider(script),
    });
    const { json } = await run();
    const sent = stepsOf(server);
    const [cut, ...later] = breaksIn(sent);
    // Ten results are kept, and reading the rest again takes about fifteen more steps to cost as much as a rewrite.
    expect([json.status, cut > 20, later]).toEqual(["accepted", true, []]);
    expect(sent.at(-1).results).toEqual([sent[1].results[0], "book.txt (249,999 bytes)"]);
    expect(sent[cut - 1].entries.filter(({ text }) => text?.startsWith("[Characters")).length).toBe(10);
    const signatures = (request) => request.entries.filter(({ signature }) => signature).length;
    if (name !== "openai-compatible")
      expect([cut - 2, cut - 1, cut].map((index) => signatures(sent[index]))).toEqual([cut - 2, 0, 1]);

    const { context, tokens } = json.agents[0];
    expect(context).toMatchObject({ policy: "mask", cuts: 1, summaries: 0, rulesInLastRequest: true });
    expect(context.cacheHitRate).toBe(tokens.cacheRead / (tokens.cacheRead + tokens.cacheWrite));
    const lost = sent[3].usage.cacheRead + sent[3].usage.cacheWrite;
    expect(context.cacheBreaks).toMatchObject([
      { step: 5, cause: "unknown", tokens: lost, usd: expect.closeTo((lost * 2.3) / 1e6, 9) },
      { step: cut, cause: "cut" },
    ]);
    const printed = await errand("log", json.id, "--agent", "parent", "--step", `${cut + 1}`, "--request");
    expect([printed.code, JSON.parse(printed.stdout)]).toEqual([0, sent[cut].body]);
    if (name === "anthropic")
      expect((await errand("show", json.id)).stdout).toMatch(
        new RegExp(`parent +mask +1 +0 +\\d\\d% +\\d\\d% +yes\n.*step 5, by an unknown.*\n.*step ${cut}, by a cut`),
      );
  },
);

test.each(QUICK ? ["auto"] : ["auto", "summary", "state"])(
  "1,000 steps fit a 32k window under %s, and each stores as much as the last",
  async (policy) => {
    const more = (step, _, read) =>
      policy === "state" &&
      step <= 1000 && { calls: [call("update_state", { patch: { [`k${step % 400}`]: step } }), read] };
    const { run, server, events } = await reading({
      context: { policy },
      model: SMALL,
      script: provider(reader(1000, { length: 1500, more }), { window: 32_768 - 8192 }),
    });
    const { json } = await run();
    expect(json).toMatchObject({ status: "accepted", warnings: [], agents: [{ steps: 1001 }] });
    // None was refused as too long.
    expect(server.requests.filter((request) => !request.usage)).toEqual([]);
    expect(
      stepsOf(server).filter(
        ({ system, first }) => !(system.includes(RULES) && system.includes("INSTRUCTIONS") && first.startsWith("GOAL")),
      ),
    ).toEqual([]);
    expect(server.requests.filter(isSummary).length).toBe(json.agents[0].context.summaries);
    expect(json.agents[0].context.summaries).toBeLessThan(policy === "state" ? 1 : 50);
    const journal = await events(json.id);
    const stored = (from) => JSON.stringify(journal.filter(({ step }) => step > from && step <= from + 400)).length;
    expect(stored(600) / stored(100)).toBeLessThan(1.1);
  },
);

test("a summary by a named model is billed at its price, and the host restates what it leaves out", async () => {
  const lead = reader(12, {
    length: 12_000,
    more: (step) => step === 1 && { calls: [call("delegate", { task: "Find the price." })] },
    summary: () => ({ text: "SUMMARY", usage: { uncachedInput: 100_000 / 10, output: 100 } }),
  });
  const script = (request) =>
    request.tools.includes("report")
      ? { calls: [call("write_file", { path: "price.txt", content: "9" }), ...DONE] }
      : lead(request);
  const context = { parent: { policy: "summary", model: "cheap" }, policy: "full" };
  const { run, server, errand } = await reading({ context, model: SMALL, script: provider(script) });
  const { json } = await run("--record", "recording.json");
  const summaries = server.requests.filter(isSummary);
  expect(summaries.map(({ model }) => model)).toEqual(Array(json.agents[0].context.summaries).fill("cheap"));
  const own = stepsOf(server).reduce(
    (usd, { usage }) => usd + (usage.cacheRead * 0.2 + usage.cacheWrite * 2.5 + usage.output * 10) / 1e6,
    0,
  );
  expect(json.agents[0].usd).toBeCloseTo(own + summaries.length * 0.0021, 9);
  expect(json.agents.map(({ context }) => context.policy)).toEqual(["summary", "full"]);

  const after = stepsOf(server).find((request) => textOf(request).includes("SUMMARY"));
  expect(after.last).toMatch(/w1 \(done\): "Find the price."\nFiles made so far:\nw1\/price.txt \(1 byte\)/);
  expect(textOf(after)).not.toContain('"worker":"w1"');
  expect(server.requests.find(({ tools }) => tools.includes("report")).system).toContain(RULES);
  const printed = await errand("log", json.id, "--agent", "parent", "--step", `${after.own}`, "--summary");
  expect([printed.code, JSON.parse(printed.stdout)]).toEqual([0, summaries[0].body]);
  expect((await run("--replay", "recording.json")).json).toMatchObject({
    status: "accepted",
    usd: json.usd,
    warnings: [],
  });
  expect((await errand("whatif", json.id, "--json")).json.rows[0]).toMatchObject({
    policy: "summary, full",
    usd: json.usd,
  });
});

test.each([
  ["blank", () => ({ text: " " })],
  ["a tool call", () => ({ calls: [call("submit")] })],
  ["longer", ({ first }) => ({ text: first + first, usage: { output: 100 } })],
])("a summary that is %s is billed, is not used, and is not asked for at each step", async (problem, summary) => {
  const { run, server } = await reading({
    context: { policy: "summary" },
    model: SMALL,
    script: provider(reader(40, { length: 12_000, summary }), { window: 32_768 - 8192 }),
  });
  const { json } = await run();
  expect(json).toMatchObject({ status: "accepted", warnings: [expect.stringContaining(problem)] });
  expect(server.requests.filter(isSummary).length).toBeLessThanOrEqual(3);
  expect(json.agents[0].tokens.output).toBe(server.requests.reduce((sum, { usage }) => sum + usage.output, 0));
  expect(textOf(server.requests.at(-1))).toContain("Masked");
  expect(textOf(server.requests.at(-1))).not.toContain("A summary of");
});

test("a request that is too long is cut and sent once more; under full it stops, and can go on under another policy", async () => {
  // Ten calls a reply, so that a cut would fall among their results. The server's window is not what the config says.
  const more = (step, _, read) => step <= 8 && { calls: Array(10).fill(read) };
  const { run, errand, server } = await reading({
    context: { policy: "full" },
    script: provider(reader(8, { length: 1000, more }), { window: 12_000 }),
  });
  const stopped = await run();
  expect(stopped.json).toMatchObject({
    status: "stopped",
    reason: "provider",
    detail: expect.stringContaining("auto, mask, summary or state"),
  });
  expect(server.requests.filter(({ usage }) => !usage)).toHaveLength(1);

  const { json } = await errand("resume", stopped.json.id, "--json", "--set", "context.policy=auto");
  expect(json).toMatchObject({ status: "accepted", agents: [{ steps: 9, context: { policy: "auto" } }] });
  const refused = server.requests.map(({ usage }) => (usage ? "." : "x")).join("");
  expect(refused).toMatch(/^\.+xx(\.+x)*\.+$/);
});

test("a request that is still too long after its cut is not sent a third time", async () => {
  const { run, server } = await reading({ script: reader(9, { more: (step) => step > 4 && TOO_LONG }) });
  expect((await run()).json).toMatchObject({
    status: "stopped",
    reason: "provider",
    detail: expect.stringContaining("contextWindow"),
  });
  expect(stepsOf(server).map(({ own }) => own)).toEqual([1, 2, 3, 4, 5, 6]);
});

test("under state, a patch is merged, and a bad one is rolled back and explained", async () => {
  const patches = [
    { seen: 1, notes: { a: "x", b: "y" } },
    { seen: "two", notes: null },
    '{"notes": {"a": null}}',
    "nonsense",
  ];
  const more = (step) => step <= 4 && { calls: [call("update_state", { patch: patches[step - 1] })] };
  const { run, server } = await reading({
    context: { policy: "state", options: { schema: "state.json", keep: 2 } },
    files: { "state.json": { type: "object", properties: { seen: { type: "integer" } } } },
    script: reader(6, { more }),
  });
  expect((await run()).json.status).toBe("accepted");
  const sent = stepsOf(server);
  expect(sent.slice(0, 5).map(({ first, results }) => [first.match(/Your state:\n(.*)/)[1], results[0]])).toEqual([
    ["{}", undefined],
    ['{"seen":1,"notes":{"a":"x","b":"y"}}', expect.stringContaining("updated")],
    ['{"seen":1,"notes":{"a":"x","b":"y"}}', expect.stringMatching(/^Rolled back: .*state\/seen.*integer/)],
    ['{"seen":1,"notes":{"b":"y"}}', expect.stringContaining("updated")],
    ['{"seen":1,"notes":{"b":"y"}}', expect.stringMatching(/^Rolled back: the arguments/)],
  ]);
  expect(sent.map(({ step }) => step)).toEqual([1, 2, 3, 3, 3, 3, 3]);
});

test("a process that takes over sends the same request, and pays for no summary twice", async () => {
  const held = gate();
  const summarised = [];
  const more = (_, request) => textOf(request).includes("It read on.") && summarised.push(request) === 1 && held.pass();
  const { start, server, errand } = await reading({
    context: { policy: "summary" },
    model: SMALL,
    script: provider(reader(10, { length: 12_000, more })),
  });
  const running = start("run", ".", "--json");
  await held.reached;
  process.kill((await errand("ps", "--json")).json.find(({ service }) => service === "parent").pid, "SIGKILL");
  expect((await running.done).json.status).toBe("accepted");
  const [killed] = summarised;
  expect(server.requests[server.requests.indexOf(killed) + 1].body).toEqual(killed.body);
});

test("reanchor restates the rules file to every live agent, and the next cut keeps it", async () => {
  const held = gate();
  const lead = reader(12, {
    length: 12_000,
    more: (step) => step === 1 && { calls: [call("delegate", { task: "t" })] },
  });
  const work = steps({ cheap: [() => held.pass().then(() => [call("list_files")]), DONE] });
  const { start, server, errand, folder, sent } = await reading({
    task: { rules: { file: "rules.md" } },
    files: { "rules.md": "OLD-RULE" },
    model: SMALL,
    script: provider((request) => (request.model === "cheap" ? work(request) : lead(request))),
  });
  const running = start("run", ".", "--json", "--id", "anchored");
  await held.reached;
  writeFileSync(join(folder, "rules.md"), "\uFEFFNEW-RULE\r\nSecond line.\r\n");
  expect((await errand("reanchor", "anchored", "--json")).json).toMatchObject({
    changed: true,
    rules: "NEW-RULE\nSecond line.",
  });
  const canary = ({ json }) => json.agents.map(({ context }) => context.rulesInLastRequest);
  expect(canary(await errand("show", "anchored", "--json"))).toEqual([false, false]);
  held.open();
  expect(canary(await running.done)).toEqual([true, true]);

  const [before, after] = sent("cheap");
  expect([extendsIt(after, before), after.last]).toEqual([true, expect.stringContaining("NEW-RULE\nSecond line.")]);
  expect(
    stepsOf(server)
      .slice(1)
      .filter((request) => !(request.system + textOf(request)).includes("NEW-RULE")),
  ).toEqual([]);
  expect(server.requests.at(-1).system).toMatch(/^(?!.*OLD-RULE).*NEW-RULE/s);
  expect((await errand("reanchor", "anchored")).code).toBe(2);
});

test("each request ends with the steps and the money that are left, and a worker's are its own", async () => {
  const { run, server } = await project({
    task: { ...ANSWER_TASK, limits: { usd: 0.5, steps: 5 } },
    script: steps({
      strong: [[call("list_files")], [call("delegate", { task: "t", limits: { usd: 0.1, steps: 2 } })], ANSWER],
      cheap: [[call("list_files")], DONE],
    }),
  });
  await run();
  expect(server.requests.map(({ advice }) => advice)).toEqual(
    ["5 replies, $0.50", "4 replies, $0.4970", "2 replies, $0.10", "1 reply, $0.0997", "3 replies, $0.4934"].map(
      (left) => `[Left: ${left}]`,
    ),
  );
});
