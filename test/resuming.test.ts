import { expect, test } from "vitest";
import { call, gate, start, steps, useHome } from "./support/project.ts";
import { waitingRefunds } from "./support/refunds.ts";

const { project } = useHome();
const like = (pattern) => expect.stringMatching(pattern);
const BYE = { text: "Bye." };

test.each([
  ["usd", 0.01, [BYE]],
  ["steps", 1, [[call("list_files")], BYE]],
])(
  "a resume with too low a limit of %s leaves the run as it is, and names the least that helps",
  async (key, low, strong) => {
    const { run, errand, events } = await project({ task: { limits: { [key]: low } }, script: steps({ strong }) });
    const { id } = (await run()).json;
    const journal = await events(id);
    const again = await errand("resume", id, "--json");
    expect(again).toMatchObject({ code: 1, json: { status: "stopped", reason: key } });
    const [, least] = again.stderr.match(new RegExp(`Raise limits.${key} to at least \\$?([\\d.]*\\d)`));
    expect(await events(id)).toEqual(journal);
    expect((await errand("resume", id, "--set", `limits.${key}=${least}`, "--json")).json.status).toBe("unchecked");
  },
);

test("a resume with the time that is used up names a longer one", async () => {
  const { run, errand } = await project({ task: { limits: { time: "100ms" } }, script: () => new Promise(() => {}) });
  const { id } = (await run()).json;
  expect(await errand("resume", id)).toMatchObject({ code: 1, stderr: like(/limits.time to at least [\d.]+m/) });
});

test("the cap on a run's money is the config's, however much is asked, and the suggestion keeps under it", async () => {
  const { errand } = await project({ task: { limits: { usd: 0.01 } }, config: { budget: { run: 0.5 } } });
  const capped = { code: 2, stderr: like(/more than the \$0\.50 that a run may ask for/) };
  expect(await errand("run", ".", "--set", "limits.usd=99999999999")).toMatchObject(capped);
  expect((await errand("run", ".", "--id", "capped")).stdout).toMatch(/--set limits.usd=0.5$/m);
  expect(await errand("resume", "capped", "--set", "limits.usd=99999999999")).toMatchObject(capped);
});

test("of two resumes at one moment, the second is told whose limits stand", async () => {
  const held = gate();
  const { run, errand, events } = await project({
    task: { limits: { usd: 0.01 } },
    script: steps({ strong: [() => held.pass()] }),
  });
  const { id } = (await run()).json;
  const both = await Promise.all([2, 3].map((usd) => errand("resume", id, "--detach", "--set", `limits.usd=${usd}`)));
  const resumes = (await events(id)).filter(({ type }) => type === "run.resumed");
  expect(resumes).toHaveLength(1);
  const stands = `$${resumes[0].limits.nanos / 1e9}.00, 25 steps`;
  expect(both.filter(({ stderr }) => stderr.includes(stands))).toHaveLength(1);
  await errand("cancel", id);
});

test("a late response is told which one stands, or why the item was withdrawn", async () => {
  const { id, inbox, errand } = await waitingRefunds(project, 80, 900);
  await errand("deny", inbox[0].id, "--reason", "Too much");
  expect(await errand("approve", inbox[0].id)).toMatchObject({
    code: 2,
    stderr: like(/which stands: \S+@\S+ denied it at [\d: -]+ UTC, saying "Too much"/),
  });
  await errand("cancel", id);
  expect((await errand("approve", inbox[1].id)).stderr).toMatch(/had no response: its run was cancelled/);
});

test("whoever is being asked at a terminal hears how the item was decided elsewhere", async () => {
  const { errand, options } = await project({
    script: steps({ strong: [[call("write_file", { path: "a", content: "" })], BYE] }),
  });
  const asked = Promise.withResolvers();
  const input = (child) => child.stderr.on("data", (text) => `${text}`.includes("Enter or y") && asked.resolve(child));
  const { done } = start(["run", ".", "--step", "--id", "stepped"], { ...options, input });
  const child = await asked.promise;
  await errand("deny", (await errand("show", "stepped", "--json")).json.inbox[0].id);
  await errand("resume", "stepped");
  child.stdin.end();
  expect((await done).stderr).toMatch(/settled elsewhere.*denied it/);
});
