import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BOOK, extendsIt, isSummary, provider, reader, textOf } from "./support/long-run.ts";
import { ANSWER, ANSWER_TASK, call, ROOT, steps, useHome } from "./support/project.ts";

const { project } = useHome();

const using = (code, { script, context, task }) =>
  project({
    task: { ...ANSWER_TASK, goal: "GOAL", inputs: ["book.txt"], context: { policy: "mine", ...context }, ...task },
    files: { "book.txt": BOOK, "mine.ts": code },
    config: { policies: { mine: "./mine.ts" } },
    models: { strong: { contextWindow: 32_768 } },
    script,
  });

test("the manual's example summarises, and the goal comes back though it drops that", async () => {
  const [, example] = readFileSync(join(ROOT, "docs/context.md"), "utf8").match(
    /example: policy -->\s*```ts\n(.*?)```/s,
  );
  const { run, server } = await using(example, { script: provider(reader(20)) });
  const { json } = await run();
  expect(json).toMatchObject({ status: "accepted", agents: [{ context: { policy: "mine", cuts: 1, summaries: 1 } }] });
  const summary = server.requests.find(isSummary);
  expect(summary.system).toContain("Keep every price.");
  const after = server.requests[server.requests.indexOf(summary) + 1];
  expect([after.first, after.step]).toEqual([expect.stringMatching(/^GOAL.*It read on\.$/s), 5]);
});

test("a policy that only adds keeps the cache, and one that names a result's file has it saved", async () => {
  const code = `export const policy = ({ turns, options }) => turns.length < 6
    ? { turns: [...turns, { role: "user", text: options.reminder }] }
    : { turns: [{ role: "user", text: "See " + turns[2].calls[0].file }] };`;
  const more = (step, { first }) => step === 4 && { calls: [call("read_file", { path: first.match(/See (\S+)/)[1] })] };
  const { run, server } = await using(code, {
    script: reader(4, { length: 60, more }),
    context: { options: { reminder: "REMINDER" } },
  });
  expect((await run()).json.agents[0].context.cuts).toBe(1);
  const sent = server.requests;
  expect([extendsIt(sent[2], sent[1]), textOf(sent[2]).match(/REMINDER/g).length]).toEqual([true, 3]);
  expect(sent[4].results).toEqual(sent[1].results);
});

test("one that throws, parts a call from its result or hangs stops the run by name, until it is mended", async () => {
  const later = (body) => `export default ({ turns }) => { if (turns.length < 2) return; ${body} };`;
  // It is a worker's, and still stops the whole run.
  const { run, errand, folder, server } = await using(later('\nthrow new Error("BOOM")'), {
    context: { parent: { policy: "full" } },
    script: steps({
      strong: [[call("delegate", { task: "t" })], ANSWER],
      cheap: [[call("list_files")], [call("report", { status: "done", summary: "" })]],
    }),
  });
  const { json } = await run();
  const resume = async (body) => {
    writeFileSync(join(folder, "mine.ts"), later(body));
    return (await errand("resume", json.id, "--json")).json;
  };
  const stopped = (why) => ({
    status: "stopped",
    reason: "policy",
    detail: expect.stringMatching(new RegExp(`"mine" ${why}`)),
  });
  expect(json).toMatchObject(stopped("threw: BOOM \\(at mine.ts:2\\)"));
  expect(await resume("delete turns[1].calls[0].result; return { turns };")).toMatchObject(
    stopped("returned .*parts a call from its result"),
  );
  expect(await resume("for (;;);")).toMatchObject(stopped("gave no answer"));
  expect(await resume("")).toMatchObject({ status: "accepted", unconfirmedUsd: 0 });
  expect(server.requests).toHaveLength(4);
});

test("a policy that is unknown, or does not compile, exits 2 before any spend", async () => {
  const { run, server } = await using("export default (", {});
  expect(await run()).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/errand.yaml:\d+: policies.mine: .*mine.ts:1/),
  });
  expect(await run("--set", "context.policy=maks")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "mask"'),
  });
  expect(server.requests).toEqual([]);
});
