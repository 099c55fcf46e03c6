import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Sandbox } from "../packages/sandbox/src/index.ts";
import { startFleet } from "./support/fleet.ts";
import { call, DONE, FLAT, steps, useHome } from "./support/project.ts";

const { project } = useHome();
const RECURSIVE = { strategy: "recursive" };
const hasPython = (await new Sandbox({ lazy: true }).languages()).includes("python");

const cell = (code, language) => call("run_code", { code, language, session: true });

/** The parent makes these calls, a list a step, and the cheap model answers each prompt with `answer`. */
const play = (plays, answer) => async (request) =>
  request.model === "strong"
    ? steps({ strong: [...plays, { text: "Done." }] })(request)
    : { usage: FLAT, ...(await answer(request)) };

const LANGUAGES = {
  javascript: {
    parse:
      'import fs2 from "node:fs"; const { n } = JSON.parse(fs.readFileSync("n.json", "utf8")); let seen = [Math.random()]\nclass Box {}; function twice(x) { return 2 * x }; fs.appendFileSync("log.txt", "once")',
    fail: "export const from = 3; for (var kept = from; kept < 5; kept++); seen.missing.x",
    hang: 'seen.push("lost"); for (;;);',
    use: 'console.log(twice(n), kept + from - 3, seen.length, fs2.readFileSync("n.json", "utf8"), fs.readFileSync("log.txt", "utf8"), new Box() instanceof Box)',
    used: '42 5 1 {"n":7} once true',
    calls: `fs.writeFileSync("part.txt", "fresh");
      const [a, b, report] = await Promise.all([llm("say a"), llm("is it", { schema: { type: "boolean" } }), delegate({ task: "copy", files: ["part.txt"] })]);
      console.log(a, b === true, report.status, fs.readFileSync(report.files[0], "utf8"), await llm(" ").catch((error) => error.message.slice(0, 11)))`,
  },
  python: {
    parse:
      'import json, random\nn = json.load(open("n.json"))["n"]\nseen = [random.random()]\ndef twice(x): return 2 * x\nwith open("log.txt", "a") as f: f.write("once")',
    fail: "kept = 5\nseen.missing",
    hang: 'seen.append("lost")\nwhile True: pass',
    use: 'print(twice(n), kept, len(seen), open("n.json").read(), open("log.txt").read())',
    used: '42 5 1 {"n":7} once',
    calls: `from concurrent.futures import ThreadPoolExecutor
with open("part.txt", "w") as f: f.write("fresh")
with ThreadPoolExecutor() as pool:
    a, b, report = [job.result() for job in [pool.submit(llm, "say a"), pool.submit(llm, "is it", schema={"type": "boolean"}), pool.submit(delegate, task="copy", files=["part.txt"])]]
try: llm([" "])
except RuntimeError as error: print(a, str(b is True).lower(), report["status"], open(report["files"][0]).read(), str(error)[:11])`,
  },
};

describe.each(Object.entries(LANGUAGES))("%s", (language, code) => {
  test.skipIf(language === "python" && !hasPython)(
    "variables outlast an error and a limit, and code calls models",
    async () => {
      const cells = (...names) => names.map((name) => cell(code[name], language));
      const { run, sent } = await project({
        task: { ...RECURSIVE, inputs: ["n.json"], sandbox: { timeout: "3s" } },
        files: { "n.json": { n: 21 } },
        script: play(
          [
            [
              ...cells("parse", "fail"),
              call("write_file", { path: "n.json", content: '{"n":7}' }),
              ...cells("calls", "hang", "use"),
            ],
          ],
          ({ first, step }) => {
            if (first.startsWith("copy"))
              return { calls: [call("run_code", { code: 'fs.copyFileSync("part.txt", "copy.txt")' }), ...DONE] };
            return { text: first === "say a" ? "a" : step === 1 ? '"yes"' : "```json\ntrue\n```" };
          },
        ),
      });
      const { json } = await run();
      expect(json, json.detail).toMatchObject({ status: "unchecked", warnings: [] });
      const [, failed, , called, stopped, used] = sent("strong")[1].results;
      expect(failed).toContain("seen.missing");
      expect(called).toMatch(/^a true done fresh llm\(\) takes\n/);
      expect(stopped).toMatch(/time limit.*before this cell/s);
      expect(used).toBe(code.used);
      // The session was rebuilt for the last cell, which paid for nothing again.
      expect(sent("cheap")).toHaveLength(4);
    },
  );
});

test("a loop over 1,000 passages is one step under the default limits, is shown briefly, and replays", async () => {
  const code =
    "const all = await Promise.all(Array.from({ length: 1000 }, (_, n) => llm('passage ' + n))); all.reduce((sum, n) => sum + Number(n), 0)";
  const { run, errand, sent, folder } = await project({
    task: RECURSIVE,
    script: play([[cell(code)]], ({ first }) => ({ text: first.split(" ")[1] })),
  });
  const recording = join(folder, "recording.json");
  const { json } = await run("--record", recording);
  expect(sent("strong")[1].results).toEqual(["499500"]);
  expect(json.agents).toMatchObject([
    { id: "parent", steps: 2 },
    { id: "llm", calls: 1000, steps: 1000, usd: 0.3 },
  ]);
  expect((await errand("show", json.id)).stdout.split("\n").length).toBeLessThan(20);
  expect((await run("--replay", recording)).json).toMatchObject({ status: "unchecked", usd: json.usd, warnings: [] });
  expect(sent("cheap")).toHaveLength(1000);
}, 240_000);

test("a session that dies with its process is rebuilt for nothing, or else the model is told", async () => {
  const isParked = () => run.handle.state.agents.get("parent").phase === "idle";
  const fleet = await startFleet({
    script: play(
      [
        [
          cell('const first = await llm("one"); console.log(first)'),
          cell('console.log(first, await llm("two"), await llm("kill"))'),
        ],
        [
          cell("console.log(Date.now())"),
          cell('await llm("kill"); typeof first'),
          cell('await llm("kill " + Date.now())'),
        ],
      ],
      async ({ first }) => {
        if (first.startsWith("kill")) {
          await expect.poll(isParked, { timeout: 30_000 }).toBe(true);
          await parent.kill();
          await parent.start().ready;
        }
        return { text: first.toUpperCase() };
      },
    ),
  });
  const parent = fleet.serve("parent");
  await Promise.all([parent.ready, fleet.serveAll("host-guard", "worker", "validator")]);
  const run = await fleet.run(RECURSIVE);
  expect(await run.done()).toMatchObject({ status: "unchecked", unconfirmedUsd: 0 });
  const { strong, cheap } = Object.groupBy(fleet.server.requests, ({ model }) => model);
  expect(strong[1].results).toEqual(["ONE", "ONE TWO KILL"]);
  expect(strong[2].results.slice(1)).toEqual([
    expect.stringMatching(/^\[The session was reset.*\nundefined$/),
    expect.stringContaining("made other calls than before"),
  ]);
  expect(cheap).toHaveLength(5);
}, 120_000);

test("a follow-up has the session of the run that it goes on from, though an input has changed", async () => {
  const { run, errand, sent } = await project({
    task: { ...RECURSIVE, inputs: ["a.txt"] },
    files: { "a.txt": "old", "b.txt": "new" },
    script: play([[cell('const word = await llm("one")')], { text: "Kept." }, [cell("word")]], () => ({ text: "uno" })),
  });
  const { id } = (await run()).json;
  const { json } = await errand("continue", id, "Which word?", "--input", "a.txt=b.txt", "--json");
  expect(json).toMatchObject({ status: "unchecked", agents: [{ id: "parent" }] });
  expect([sent("strong")[3].results, sent("cheap").length]).toEqual([["uno"], 1]);
});
