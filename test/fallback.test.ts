import { expect, test } from "vitest";
import { Journal } from "../packages/bus/src/index.ts";
import { startFleet } from "./support/fleet.ts";
import { ANSWER, ANSWER_TASK, call, FLAT, steps, useHome } from "./support/project.ts";
import { answering } from "./support/rows.ts";

const { project } = useHome();

const NO_CREDIT = { status: 402 };
/** A call that reports FLAT costs $0.006. */
const SPARE = { price: { input: 4, output: 20 } };
const FALLS_BACK = { strong: { fallback: ["spare"] }, spare: SPARE };
const EACH = ["--each", "in.txt=items/*"];
const items = (length) => Object.fromEntries(Array.from({ length }, (_, i) => [`items/${i}.txt`, `${i}`]));
const linesOf = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const BATCH_TASK = { ...ANSWER_TASK, strategy: "solo", inputs: { "in.txt": "items/0.txt" } };

test("an agent goes on with its fallback, which is sent no reasoning that the first model signed", async () => {
  const { run, errand, sent } = await project({
    task: ANSWER_TASK,
    models: { strong: { provider: "anthropic", fallback: ["spare"] }, spare: { ...SPARE, provider: "anthropic" } },
    script: steps({ strong: [{ calls: [call("list_files")], signed: true }, NO_CREDIT], spare: [[], ANSWER] }),
  });
  const { json } = await run();

  expect(json).toMatchObject({ status: "accepted", usd: 0.009, warnings: [expect.stringContaining("stood in")] });
  expect(JSON.stringify(sent("strong")[1].body)).toContain("signed-");
  expect(JSON.stringify(sent("spare")[0].body)).not.toContain("signed-");
  expect(
    sent("spare")[0]
      .entries.at(-1)
      .text.match(/\[Left/g),
  ).toHaveLength(1);
  expect((await errand("show", json.id)).stdout).toMatch(/strong .*\$0.0030\nparent +\S+spare +done .*\$0.0060\n/);
  for (const [step, model] of ["strong", "spare"].entries()) {
    const request = await errand("log", json.id, "--agent", "parent", "--step", `${step + 1}`, "--request");
    expect(request.json).toEqual(sent(model)[0].body);
  }
});

test("a batch finishes on the fallback, and leaves the dead model alone", async () => {
  const { run, sent } = await project({
    task: BATCH_TASK,
    files: items(8),
    models: FALLS_BACK,
    script: steps({ strong: [NO_CREDIT], spare: [ANSWER] }),
  });
  const { stdout } = await run(...EACH, "--budget", "1", "--concurrency", "2");
  expect(linesOf(stdout).map(({ status, usd }) => [status, usd])).toEqual(Array(8).fill(["accepted", 0.006]));
  expect(sent("strong").length).toBeLessThan(4);
  // A run that starts during the outage is prompted as any other run is.
  const prompts = [sent("strong")[0], ...sent("spare")].map(({ system, tools }) => [system.slice(0, 40), tools.length]);
  expect(prompts).toEqual(Array(9).fill(prompts[0]));
});

test("resume gives a run and a batch another model", async () => {
  const { run, errand } = await project({
    task: BATCH_TASK,
    files: items(2),
    models: { spare: SPARE },
    script: steps({ strong: [[call("list_files")], NO_CREDIT], spare: [ANSWER, ANSWER] }),
  });
  const [{ json: one }, batch] = await Promise.all([run(), run(...EACH)]);
  expect(one).toMatchObject({ status: "stopped", reason: "provider" });
  const typo = await errand("resume", one.id, "--parent-model", "spar");
  expect(typo.stderr).toContain('--parent-model: Unknown model "spar". Did you mean "spare"?');

  const resume = (id) => errand("resume", id, "--parent-model", "spare", "--json");
  const accepted = { status: "accepted", usd: 0.009 };
  expect((await resume(one.id)).json).toMatchObject({ ...accepted, warnings: [] });
  expect(linesOf((await resume(linesOf(batch.stdout)[0].batch)).stdout)).toMatchObject([accepted, accepted]);
});

test("an audit names the model that stood in, which is never the audited model", async () => {
  const answer = answering(() => ({ kind: "a" }));
  const { run, sent } = await project({
    task: {
      rows: { from: "in.csv" },
      output: {
        file: "out.csv",
        schema: { type: "object", properties: { kind: { enum: ["a", "b"] } }, required: ["kind"] },
        checks: [{ audit: { agree: 0.5 } }],
      },
    },
    files: { "in.csv": `text\n${"x\n".repeat(20)}` },
    models: { strong: { fallback: ["cheap", "spare"] }, spare: SPARE },
    script: (request) => (request.model === "strong" ? NO_CREDIT : answer(request)),
  });
  const { json } = await run();
  expect(json.assurance.proven.at(-1)).toContain("agrees with the answers of openai-compatible/spare on kind");
  expect(sent("cheap")).toHaveLength(1);
});

test("a model's concurrency holds over two guards and two processes, and is used", async () => {
  const held = [];
  const fleet = await startFleet({
    models: { strong: { concurrency: 3 } },
    async script() {
      const { promise, resolve } = Promise.withResolvers();
      held.push(resolve);
      // A call is answered only once three are in flight, and each answer makes room for exactly one more.
      if (fleet.server.requests.length === 12) for (const release of held.splice(0)) release();
      else if (held.length === 3) held.shift()();
      await promise;
      return { text: "Done.", usage: FLAT };
    },
  });
  await fleet.serveAll("host-guard", "host-guard", "parent", "parent");
  const runs = await Promise.all(Array.from({ length: 12 }, () => fleet.run({ strategy: "solo" })));
  const ended = await Promise.all(runs.map(({ done }) => done()));
  expect(ended.map(({ status }) => status)).toEqual(Array(12).fill("unchecked"));

  const changes = [];
  for (const { handle } of runs)
    for await (const { commit } of new Journal(await fleet.client(), handle.id).read())
      for (const { type } of commit.events)
        if (type.startsWith("attempt.")) changes.push([commit.at, type === "attempt.reserved" ? 1 : -1]);
  let inFlight = 0;
  const counts = changes.sort((a, b) => a[0] - b[0] || a[1] - b[1]).map(([, change]) => (inFlight += change));
  expect(Math.max(...counts)).toBe(3);
});
