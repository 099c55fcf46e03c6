import { expect, test } from "vitest";
import { ANSWER, ANSWER_TASK, call, steps, useHome } from "./support/project.ts";

const { project } = useHome();
const task = { ...ANSWER_TASK, strategy: "cascade", instructions: "Be brief." };
const WRONG = [call("write_file", { path: "out.json", content: '["one"]' }), call("submit")];

test("the strong model is not called when the cheap one is accepted", async () => {
  const { run, sent } = await project({ task, script: steps({ cheap: [WRONG, ANSWER] }) });
  const { json } = await run();
  expect(json).toMatchObject({
    status: "accepted",
    usd: 0.0006,
    repairs: 1,
    agents: [{ steps: 0 }, { id: "w1", status: "done" }],
  });
  expect(sent("cheap")[0].system).toMatch(/1 time.*\$0.50.*Be brief/s);
});

test("once it is refused, a fresh parent gets its files and verdicts, not its transcript, and the other repairs", async () => {
  const { run, sent } = await project({
    task,
    script: steps({ cheap: [{ text: "MUSING", calls: WRONG }, WRONG], strong: [WRONG, WRONG, ANSWER] }),
  });
  expect((await run()).json).toMatchObject({
    status: "accepted",
    repairs: 3,
    agents: [{ steps: 3 }, { status: "partial" }],
  });
  const { first, body } = sent("strong")[0];
  expect(first).toMatch(/tried first.*integer.*w1\/out.json/s);
  expect(JSON.stringify(body)).not.toContain("MUSING");
});

test.each([
  ["steps", { limits: { steps: 2 } }, /limit of 2 steps/],
  ["share of the money", { cascade: { usd: 0.0001 } }, /w1's \$0.0001/],
])("the parent takes over when the cheap model has used its %s", async (_, more, why) => {
  const looks = [call("list_files")];
  const { run, sent } = await project({
    task: { ...task, ...more },
    script: steps({ cheap: [looks, looks], strong: [ANSWER] }),
  });
  expect((await run()).json.status).toBe("accepted");
  expect(sent("strong")[0].first).toMatch(why);
});
