import { expect, test } from "vitest";
import { ANSWER, ANSWER_TASK, call, DONE, FLAT, steps, useHome } from "./support/project.ts";

const { project } = useHome();
const like = (pattern) => expect.stringMatching(pattern);

/** Workers are told apart by their task, which is their name. */
const byTask = (plays) => (request) =>
  steps(plays)({ ...request, model: request.model === "strong" ? "strong" : request.first.split("\n")[0] });

test("delegations in one reply overlap, and a call after them waits for their reports", async () => {
  const both = Promise.withResolvers();
  let arrived = 0;
  const work = async ({ first }) => {
    if (++arrived === 2) both.resolve();
    await both.promise;
    return [call("write_file", { path: "a.txt", content: `by ${first[0]}` }), ...DONE];
  };
  const { run, sent } = await project({
    task: ANSWER_TASK,
    script: steps({
      strong: [
        [call("delegate", { task: "x" }), call("delegate", { task: "y" }), call("read_file", { path: "w2/a.txt" })],
        ANSWER,
      ],
      cheap: [work],
    }),
  });
  expect((await run()).json.agents.map(({ id }) => id)).toEqual(["parent", "w1", "w2"]);
  expect(sent("strong")[1].results).toEqual([like(/"w1".*"done".*w1\/a.txt/), like(/"w2".*"done"/), "by y"]);
});

test("a worker gets only the files and tools passed to it, and can pass on no more", async () => {
  const { run, server } = await project({
    task: { ...ANSWER_TASK, inputs: ["open.txt", "secret.txt"], limits: { depth: 2 } },
    files: { "open.txt": "open", "secret.txt": "SECRET" },
    // One slot, so a worker that kept its slot while waiting for its child would never finish.
    config: { pools: { narrow: { model: "cheap", concurrency: 1 } } },
    script: byTask({
      strong: [[call("delegate", { task: "middle", files: ["open.txt"], tools: ["read_file", "delegate"] })], ANSWER],
      middle: [
        [
          call("write_file", { path: "x", content: "x" }),
          call("read_file", { path: "secret.txt" }),
          call("submit"),
          call("delegate", { task: "never", files: ["secret.txt"] }),
          call("delegate", { task: "leaf", tools: ["read_file", "write_file", "delegate"] }),
        ],
        DONE,
      ],
      leaf: [[call("write_file", { path: "x", content: "x" }), call("delegate", { task: "deeper" })], DONE],
    }),
  });
  const { json } = await run();
  expect(json.agents).toMatchObject([{ id: "parent" }, { id: "w1", pool: "narrow" }, { id: "w1.1", status: "done" }]);
  const [middle, leaf] = ["middle", "leaf"].map((name) =>
    server.requests.findLast(({ first }) => first.startsWith(name)),
  );
  expect(middle.tools).toEqual(["read_file", "delegate", "report"]);
  expect(middle.results).toEqual([
    like(/not granted write_file/),
    like(/no file secret/),
    like(/not granted submit/),
    like(/no file secret/),
    like(/not granted write_file/),
  ]);
  expect(leaf.tools).toEqual(["read_file", "report"]);
  expect(leaf.results).toEqual([like(/not granted write_file/), like(/depth limit/)]);
  expect(leaf.first).not.toContain("secret.txt");
});

test("pools, and the limit on agents, are the parent's to hear about", async () => {
  const { run, sent } = await project({
    task: { ...ANSWER_TASK, limits: { agents: 3 } },
    config: { pools: { general: { model: "cheap" }, expert: { model: "strong", description: "Knows tax law." } } },
    script: (request) => {
      if (request.tools.includes("report")) return { calls: DONE };
      const asks = [{ pool: "expert" }, { pool: "nope" }, { worker: "w9" }, { pool: "" }, {}];
      return { calls: request.step === 1 ? asks.map((more) => call("delegate", { task: "t", ...more })) : ANSWER };
    },
  });
  const { json } = await run();
  expect(json.agents.slice(1)).toMatchObject([
    { pool: "expert", model: "openai-compatible/strong" },
    { pool: "general" },
  ]);
  expect(JSON.stringify(sent("strong")[0].body.tools)).toContain("Knows tax law.");
  expect(sent("strong").at(-1).results).toEqual([
    like(/done/),
    like(/general, expert/),
    like(/no worker "w9"/),
    like(/done/),
    like(/limit of 3 agents/),
  ]);
});

test("a solo run offers no delegation, and needs no worker's model", async () => {
  const { run, sent } = await project({
    task: { ...ANSWER_TASK, strategy: "solo" },
    models: { cheap: { apiKeyEnv: "UNSET_KEY" } },
    script: steps({ strong: [[call("delegate", { task: "t" })], ANSWER] }),
  });
  expect((await run()).json).toMatchObject({ status: "accepted", agents: [{ id: "parent" }] });
  expect(sent("strong")[0].tools).not.toContain("delegate");
  expect(sent("strong")[1].last).toContain("may not delegate");
});

test("a file that a worker reports but never wrote is called missing, and cannot be accepted", async () => {
  const { run, sent } = await project({
    task: { ...ANSWER_TASK, limits: { repairs: 0 } },
    script: steps({
      strong: [[call("delegate", { task: "t" })], [call("submit", { path: "w1/out.json" })]],
      cheap: [[call("report", { status: "done", summary: "All there.", files: ["out.json"] })]],
    }),
  });
  expect(await run()).toMatchObject({ code: 1, json: { status: "rejected", output: null } });
  expect(sent("strong")[1].last).toContain("out.json is missing");
});

test("a worker that runs out of steps, or falls silent, is partial, and its files reach the parent", async () => {
  const write = [call("write_file", { path: "draft.txt", content: "half" })];
  const read = [call("read_file", { path: "draft.txt" })];
  const { run, sent } = await project({
    task: { ...ANSWER_TASK, limits: { steps: 4 } },
    script: byTask({
      strong: [
        [
          call("delegate", { task: "loops" }),
          call("delegate", { task: "chats" }),
          call("read_file", { path: "w1/draft.txt" }),
        ],
        ANSWER,
      ],
      loops: [write, read, read, read],
      chats: [{ text: "Done!" }, { text: "Really done." }],
    }),
  });
  const { json } = await run();
  expect(json).toMatchObject({
    status: "accepted",
    agents: [{}, { status: "partial", steps: 4 }, { status: "partial", steps: 2 }],
  });
  expect(sent("strong")[1].results).toEqual([
    like(/partial.*w1\/draft.txt.*limit of 4 steps/),
    like(/partial.*Really done/),
    "half",
  ]);
});

test("a worker's data must fit the schema that it was given", async () => {
  const schema = { type: "object", required: ["total"], properties: { total: { type: "number" } } };
  const report = (data) => [call("report", { status: "done", summary: "Summed.", data })];
  const { run, sent } = await project({
    task: ANSWER_TASK,
    script: steps({
      strong: [[call("delegate", { task: "t", schema })], ANSWER],
      cheap: [report({ total: "many" }), report('{"total":3}')],
    }),
  });
  await run();
  expect(sent("cheap")[1].last).toMatch(/Not delivered.*total/s);
  expect(JSON.parse(sent("strong")[1].last)).toMatchObject({ status: "done", data: { total: 3 } });
});

test("thirty long reports fit a small window together, each with its status and a file of its whole text", async () => {
  const summary = `${"word ".repeat(6000)}THE-END`;
  const { run, sent } = await project({
    task: ANSWER_TASK,
    models: { strong: { contextWindow: 32_768 } },
    script: steps({
      strong: [
        Array.from({ length: 30 }, () => call("delegate", { task: "t" })),
        ({ results }) => [call("search", { pattern: "THE-END", path: results[29].match(/\.results\/[\d.]+txt/)[0] })],
        ANSWER,
      ],
      cheap: [{ calls: [call("report", { status: "blocked", summary })], usage: FLAT }],
    }),
  });
  await run();
  const [, together, searched] = sent("strong");
  expect(JSON.stringify(together.body).length).toBeLessThan(32_768);
  expect(together.results).toEqual(Array.from({ length: 30 }, (_, i) => like(`"w${i + 1}","status":"blocked"`)));
  expect(searched.last).toMatch(/^1 match/);
});

test("a fan-out over 500 lines adds little to the parent's context, and leaves every report in one file", async () => {
  const lines = Array.from({ length: 500 }, (_, n) => `{"n":${n}${n === 1 ? ',"id":9007199254740993' : ""}}\r\n`).join(
    "",
  );
  const sum = `const lines = fs.readFileSync(".results/1.1.reports.jsonl", "utf8").trim().split("\\n").map((line) => JSON.parse(line));
    console.log(lines.length, lines.every(({ item, data }) => item.n === data) && fs.readFileSync(".results/1.1.reports.jsonl", "utf8").includes('"id":9007199254740993'));`;
  const { run, sent } = await project({
    task: { inputs: ["items.jsonl"], limits: { agents: 501, usd: 5 } },
    files: { "items.jsonl": `${lines}\n` },
    script: steps({
      strong: [
        [call("delegate", { task: "t", each: "items.jsonl" })],
        [call("run_code", { code: sum })],
        { text: "Bye." },
      ],
      cheap: [
        ({ first }) => {
          const n = Number(first.match(/"n":(\d+)/)[1]);
          return [call("report", { status: n % 10 ? "done" : "blocked", summary: "why ".repeat(200), data: n })];
        },
      ],
    }),
  });
  expect((await run()).json.agents).toHaveLength(501);
  const [, after, last] = sent("strong");
  expect(JSON.parse(after.last)).toMatchObject({
    items: 500,
    done: 450,
    failed: 50,
    firstFailures: { 0: { item: '{"n":0}' } },
  });
  expect(after.last.length).toBeLessThan(2000);
  expect(last.last).toBe("500 true");
});

test("a fan-out over a table takes its rows in chunks, within the limit that the parent was told", async () => {
  const { run, sent } = await project({
    task: { inputs: ["t.csv"], limits: { agents: 3 } },
    files: { "t.csv": "id;text\r\n007;a\r\n008;b\r\n009;c\r\n" },
    script: steps({
      strong: [
        [call("delegate", { task: "t", each: "t.csv" })],
        [call("delegate", { task: "t", each: "t.csv", chunk: 2 })],
        [call("read_file", { path: ".results/2.1.reports.jsonl" })],
        { text: "Bye." },
      ],
      cheap: [DONE],
    }),
  });
  await run();

  const [first, refused, , read] = sent("strong");
  expect(first.system).toContain("The run's limit is 3 agents, you included.");
  expect(refused.last).toContain('with a "chunk" of 2 or more');
  expect(
    sent("cheap")
      .map(({ first }) => first.match(/\{.*\}/g))
      .sort(),
  ).toEqual([
    ['{"row":1,"id":"007","text":"a"}', '{"row":2,"id":"008","text":"b"}'],
    ['{"row":3,"id":"009","text":"c"}'],
  ]);
  expect(read.last).toContain('{"item":[{"row":1,"id":"007","text":"a"},{"row":2,');
});

test("a fan-out over files gives each worker its own and the shared ones, and is all or nothing", async () => {
  const each = (glob) => call("delegate", { task: "t", each: glob });
  const { run, sent } = await project({
    task: { inputs: ["in"], limits: { agents: 3 } },
    files: { "in/a.txt": "a", "in/b.txt": "b", "in/guide.md": "g" },
    script: steps({
      strong: [[each("in/*")], [each("**/*.txt")], { text: "Bye." }],
      cheap: [[call("write_file", { path: "made.txt", content: "" }), ...DONE]],
    }),
  });
  expect((await run()).json.agents).toHaveLength(3);
  expect(
    sent("strong")
      .slice(1)
      .map(({ last }) => last),
  ).toEqual([expect.stringMatching(/3 items.*room for 2/), expect.stringContaining('"items":2,"done":2')]);
  expect(
    sent("cheap")
      .map(({ first }) => first.match(/^in\/\S+/gm))
      .sort(),
  ).toEqual([
    ["in/a.txt", "in/guide.md"],
    ["in/b.txt", "in/guide.md"],
  ]);
});
