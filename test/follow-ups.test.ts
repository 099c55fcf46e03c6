import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../packages/sdk/src/errand.js";
import { flawsOf, useConsole } from "./support/browser.ts";
import { lacks } from "./support/deploy/programs.ts";
import { startFleet } from "./support/fleet.ts";
import { frame } from "./support/model-server.ts";
import {
  ANSWER,
  ANSWER_TASK,
  COMMAND,
  call,
  DONE,
  FLAT,
  gate,
  KEY,
  ROOT,
  start,
  steps,
  useHome,
  writeFiles,
} from "./support/project.ts";

const { home, project } = useHome();
const write = (path, content) => call("write_file", { path, content });
const submit = (content) => [write("out.json", content), call("submit")];
const signed = (calls) => ({ calls, signed: true });

/** A request's body up to the end of its conversation. The marker for the cache moves with each request. */
const prefixOf = ({ body }) => {
  const { messages, input, ...rest } = body;
  const text = JSON.stringify([rest, messages ?? input], (key, value) => (key === "cache_control" ? undefined : value));
  return text.slice(0, -"]]".length);
};
const expectToExtend = (later, earlier) =>
  expect(prefixOf(later).slice(0, prefixOf(earlier).length)).toBe(prefixOf(earlier));

/** A reply on Chat Completions that stops after its first words until the gate opens. */
const slowly = (pause, first, rest) => ({
  async raw(response) {
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(frame({ choices: [{ delta: { content: first } }] }));
    await pause.pass();
    const usage = { prompt_tokens: 1000, completion_tokens: 100 };
    response.end(frame({ choices: [{ delta: { content: rest }, finish_reason: "stop" }], usage }) + frame("[DONE]"));
  },
});

test("a session goes on under its key, with the old checks, files and workers, after its first run is removed", async () => {
  const { run, errand, sent, folder } = await project({
    task: {
      inputs: ["notes.txt"],
      limits: { steps: 3, agents: 2 },
      output: { file: "out.json", checks: [{ count: { max: 3 } }, { script: "check.js" }] },
    },
    files: {
      "notes.txt": "kept words",
      "more.txt": "new words",
      "check.js": 'export default ({ output }) => (output.includes(9) ? ["No nines."] : []);',
    },
    models: { strong: { provider: "anthropic" } },
    script: steps({
      strong: [
        signed([call("delegate", { task: "Draft it." })]),
        signed(submit("[1,2,3]")),
        signed([
          call("delegate", { task: "Again.", worker: "w1" }),
          call("delegate", { task: "Help." }),
          ...submit("[9]"),
        ]),
        signed([
          call("read_file", { path: "w1/draft.txt" }),
          call("read_file", { path: "notes.txt" }),
          ...submit("[1,3]"),
        ]),
        [call("submit")],
        { text: "Two." },
      ],
      cheap: [[write("draft.txt", "drafted"), ...DONE], DONE],
    }),
  });
  const first = (await run("--id", "session")).json;
  expect(first).toMatchObject({ status: "accepted" });
  expect(first).not.toHaveProperty("from");
  for (const name of ["task.yaml", "notes.txt", "check.js"]) rmSync(join(folder, name));

  const next = ["continue", "session", "Leave out the 2.", "--input", "more.txt=more.txt", "--id", "second", "--json"];
  const second = (await errand(...next)).json;
  expect(second).toMatchObject({ status: "accepted", from: { run: first.id, step: 2 }, repairs: 1, usd: 0.0066 });
  expect(second.agents.map(({ id, steps }) => [id, steps])).toEqual([
    ["parent", 2],
    ["w1", 1],
    ["w2", 1],
  ]);
  expectToExtend(sent("strong")[2], sent("strong")[1]);
  expect(sent("strong")[2].last).toMatch(/Accepted.*Leave out the 2\..*more\.txt/s);
  expect(sent("strong")[3].last).toContain("No nines.");
  expect((await errand("show", first.id, "--json")).json).toEqual(first);
  expect((await errand(...next)).json.id).toBe(second.id);

  await errand("rm", first.id);
  expect((await errand("result", "second", "--diff")).stdout).toContain("\n   1,\n-  2,\n   3\n");
  const third = (await errand("continue", "session", "How many?", "--set", "output=null", "--json")).json;
  expect(third).toMatchObject({ status: "unchecked", answer: "Two.", from: { run: second.id, step: 4 } });
  expectToExtend(sent("strong")[4], sent("strong")[3]);
  expect(sent("strong")[4].last).toMatch(/drafted.*kept words.*How many\?.*nothing to submit/s);
  expect(sent("strong")[5].last).toContain("You were not granted submit.");
  const logged = await errand("log", third.id, "--agent", "parent", "--step", "5", "--request");
  expect(logged.json).toEqual(sent("strong")[4].body);

  // The hidden check still refuses, though the run that stored it is gone, and a fork does not move the session.
  const fork = (await errand("fork", "second", "--step", "2", "--set", "output.checks.0.count.max=5", "--json")).json;
  expect(fork).toMatchObject({ status: "accepted", repairs: 1, from: { run: second.id, step: 2 } });
  const stopped = await errand("continue", "session", "And?", "--set", "limits.usd=0", "--json");
  expect(stopped.json).toMatchObject({ status: "stopped", from: { run: third.id } });
});

test("a follow-up of a cancelled run owns its images, mounts and hidden checks, which go with the last run", async () => {
  const pause = gate();
  const fleet = await startFleet({
    models: { strong: { vision: true } },
    script: steps({
      strong: [
        [call("view", { path: "a.png" })],
        [call("delegate", { task: "Wait." }), write("late.txt", "late")],
        [
          call("run_code", { code: 'fs.writeFileSync("out.json", fs.readFileSync("repo/lib/one.json"))' }),
          call("submit"),
        ],
      ],
      cheap: [() => pause.pass().then(() => DONE)],
    }),
  });
  await fleet.serveAll("host-guard", "parent", "worker", "validator");
  const { handle } = await fleet.run(
    {
      inputs: { "a.png": "a.png", repo: { path: "repo", mount: "lib" } },
      output: { file: "out.json", checks: [{ equals: "right.json" }] },
    },
    {
      "a.png": readFileSync(join(ROOT, "docs/images/console.png")),
      "repo/a.txt": "a",
      "repo/lib/one.json": [1],
      "right.json": [1],
    },
  );
  await pause.reached;
  await handle.cancel();
  pause.open();

  const errand = (...args) => fleet.command(...args, "--json").done;
  const { id } = (await errand("continue", handle.id, "Do it yourself.", "--set", "limits.usd=0")).json;
  await errand("rm", handle.id);
  expect((await errand("resume", id, "--set", "limits.usd=1")).json).toMatchObject({ status: "accepted", usd: 0.003 });
  const { last, images } = fleet.server.requests.at(-1);
  expect([last, images.length]).toEqual([expect.stringMatching(/ended during this call.*Not run.*yourself/s), 1]);

  await errand("rm", id);
  const validator = await fleet.connectAs("validator");
  const firstIn = (stream, subject) => validator.manager.streams.getMessage(stream, { seq: 1, next_by_subj: subject });
  expect([await firstIn("ERRAND_HIDDEN", "errand.hidden.>"), await firstIn("ERRAND_FILES", "errand.files.>")]).toEqual([
    null,
    null,
  ]);
});

const ROWS = {
  goal: "Label.",
  rows: { from: "a.csv" },
  limits: { usd: 0 },
  output: { file: "b.csv", schema: { type: "object", properties: { b: { type: "string" } }, required: ["b"] } },
};

const SHOP = `
import { appendFileSync } from "node:fs";
export const pay = { description: "Pays.", inputSchema: { type: "object" }, needsApproval: false,
  execute: () => (appendFileSync("ledger", "paid\\n"), "Receipt R-77") };`;

test("a fork repeats no effect, writes no memory, and drops signed reasoning only for another model", async () => {
  const { run, errand, sent, folder } = await project({
    task: { tools: ["shop"], memory: "forked", output: { file: "out.json", checks: [{ grounded: "id" }] } },
    files: { "shop.js": SHOP },
    config: { tools: { shop: { module: "./shop.js" } } },
    models: { strong: { provider: "anthropic" }, cheap: { provider: "anthropic" } },
    script({ step, model }) {
      const plays = [
        [call("pay"), write("memory/a.md", "first")],
        [write("memory/b.md", model), ...submit('[{"id":"R-77"}]')],
      ];
      return { ...signed(plays[step - 1]), usage: FLAT };
    },
  });
  const first = (await run()).json;
  const same = (await errand("fork", first.id, "--step", "1", "--json")).json;
  expect(same).toMatchObject({ status: "accepted", repairs: 0, usd: 0.003, from: { run: first.id, step: 1 } });
  const withoutAdvice = (request) => prefixOf(request).replaceAll(/\[Left: [^\]]*\]/g, "");
  expect(withoutAdvice(sent("strong")[2])).toBe(withoutAdvice(sent("strong")[1]));
  expect(prefixOf(sent("strong")[2])).toContain('"thinking"');

  const flags = [
    "--parent-model",
    "cheap",
    "--set",
    "instructions=Be brief.",
    "--set",
    "context.policy=mask",
    "--json",
  ];
  const other = (await errand("fork", first.id, "--step", "1", ...flags)).json;
  expect(other).toMatchObject({ status: "accepted", usd: 0.0003, agents: [{ context: { policy: "mask" } }] });
  expect(sent("cheap")[0].system).toContain("Be brief.");
  expect(prefixOf(sent("cheap")[0])).not.toContain('"thinking"');
  expect((await errand("memory", "read", "forked", "b.md")).stdout).toBe("strong");

  const vary = ["--vary", "parent-model=strong,cheap", "--repeat", "1", "--set", "memory=null", "--json"];
  const compared = (await errand("compare", first.id, "--step", "1", ...vary)).json;
  expect(compared.runs.map(({ status, usd }) => [status, usd])).toEqual([
    ["accepted", 0.003],
    ["accepted", 0.0003],
  ]);

  await errand("fork", first.id, "--step", "1", "--parent-model", "cheap", "--set", "memory=forked");
  expect((await errand("memory", "read", "forked", "b.md")).stdout).toBe("cheap");
  expect(readFileSync(join(folder, "ledger"), "utf8")).toBe("paid\n");

  const refusals = [
    [["fork", first.id, "--step", "3"], "Give a step from 0 to 2."],
    [["continue", first.id], "A conversation needs a terminal"],
    [["continue", first.id, "More.", "--set", "reuse=a"], "cannot change that"],
    [["continue", first.id, "More.", "--set", "limit.usd=1"], "limits"],
  ];
  writeFiles(folder, { "a.csv": "a\n1\n", "rows.yaml": ROWS });
  await errand("run", "rows.yaml", "--id", "table");
  refusals.push([["continue", "table", "More."], "--input NAME=run:"]);
  for (const [args, message] of refusals)
    expect(await errand(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("after a fallback, a follow-up's model gets back only the reasoning that it signed", async () => {
  const { run, errand, sent } = await project({
    models: { strong: { provider: "anthropic", fallback: ["cheap"] }, cheap: { provider: "anthropic" } },
    script: ({ step, model }) =>
      step === 1
        ? signed([call("list_files")])
        : step === 2 && model === "strong"
          ? { stop: "refusal" }
          : { text: model, signed: true },
  });
  const { id, answer } = (await run()).json;
  const next = (await errand("continue", id, "More.", "--json")).json;
  expect([answer, next.answer, next.agents[0].models]).toEqual(["cheap", "strong", undefined]);
  expect(prefixOf(sent("strong")[2]).match(/"signature"/g)).toHaveLength(1);
});

test("in a terminal it is a conversation, which shows a reply as it is written and each turn's cost", async () => {
  const pause = gate();
  const { run, options } = await project({
    script: steps({
      strong: [{ text: "Hello." }, slowly(pause, "Half \u001b]0;x\u0007of", " it."), { text: "Last." }],
    }),
  });
  const { id } = (await run()).json;
  const command = ["script", "-qec", [...COMMAND, "continue", id].map((word) => `"${word}"`).join(" "), "/dev/null"];
  const cues = [
    ["> ", "One?\n"],
    ["Half", pause.open],
    ["> ", "Two?\n"],
    ["Last.", () => {}],
    ["> ", "\u0004"],
  ];
  function input({ stdin, stdout }) {
    let seen = "";
    stdout.on("data", (chunk) => {
      seen += chunk;
      while (cues.length > 0 && seen.includes(cues[0][0])) {
        const [cue, act] = cues.shift();
        seen = seen.slice(seen.indexOf(cue) + cue.length);
        typeof act === "string" ? stdin.write(act) : act();
      }
    });
  }
  const { code, stdout } = await start([], { ...options, env: { ...options.env, TERM: "xterm" }, command, input }).done;
  expect(stdout).toMatch(/of it\..*This turn cost \$0\.003.*Last\..*the conversation \$0\.006.*errand continue \w+/s);
  expect([code, stdout.includes("\u001b]0;")]).toEqual([0, false]);
});

test("the library continues and forks, and its events give a reply's text before the reply ends", async () => {
  const pause = gate();
  const { folder } = await project({
    task: ANSWER_TASK,
    script: steps({
      strong: [ANSWER, ({ last }) => (last.includes("Why?") ? slowly(pause, "Be", "cause.") : submit("[2]"))],
    }),
  });
  vi.stubEnv("TEST_KEY", KEY);
  await using errand = await connect({ home, config: join(folder, "errand.yaml"), url: "" });
  onTestFinished(() => pause.open());
  const first = await errand.start(folder);
  await first.result();

  const question = await first.continue("Why?", { set: { output: null } });
  const events = [];
  for await (const event of question.events()) {
    events.push([event.type, event.text]);
    if (event.type !== "text" || event.offset > 0) continue;
    await expect(question.continue("And?")).rejects.toThrow("is still running");
    pause.open();
  }
  expect(events.filter(([, text]) => text)).toEqual([
    ["text", "Be"],
    ["text", "cause."],
    ["replied", "Because."],
  ]);
  expect((await Array.fromAsync(question.events())).map(({ type }) => type)).not.toContain("text");

  const changed = await first.continue("Two.");
  expect([(await changed.result()).value, await changed.diff()]).toEqual([[2], expect.stringContaining("+  2")]);
  const afresh = await first.fork({ step: 0 });
  expect(await afresh.result()).toMatchObject({ value: [1], from: { run: first.id, step: 0 } });
});

describe.skipIf(lacks("chromium"))("in Chromium", () => {
  const { visit } = useConsole(home);

  test("a run is continued and forked, and a reply shows as it is written", async () => {
    const pause = gate();
    const { run } = await project({
      task: ANSWER_TASK,
      script: steps({ strong: [ANSWER, slowly(pause, "<b>So</b> far", " so good."), submit("[2]")] }),
    });
    const { id } = (await run()).json;
    const { page, see, press } = await visit(`/runs/${id}`);
    await press("Continue");
    await page.getByRole("dialog").getByLabel("Message").fill("Two.");
    expect(await flawsOf(page)).toEqual([]);
    await press("Start the follow-up");
    await see("<b>So</b> far");
    pause.open();
    await page.getByRole("link", { name: "Output", exact: true }).click();
    await see("Difference from the last output");

    await page.getByRole("link", { name: "Transcripts" }).click();
    await page.getByRole("button", { name: "Fork from here" }).nth(1).click();
    await page.getByRole("dialog").getByLabel("Changes to the task").fill("instructions={ file: task.yaml }");
    await press("Start the fork");
    await see(/the console can change/);
    await page.getByRole("dialog").getByLabel("Changes to the task").fill("limits.usd=0.5");
    await press("Start the fork");
    await see(/from step 2 of/);
    await page.getByRole("button", { name: "Continue" }).waitFor();
  });
});
