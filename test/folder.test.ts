import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasBubblewrap } from "../packages/sandbox/test/support.ts";
import { call, DONE, ROOT, start, steps, useHome } from "./support/project.ts";
import { QUICK } from "./support/quick.ts";

const { project } = useHome();
const isInstalled = hasBubblewrap && existsSync("/usr/lib/python3/dist-packages/bs4");
const like = (pattern) => expect.stringMatching(pattern);
const bash = (code) => call("run_code", { language: "bash", code });
const git = (cwd, ...args) => execFileSync("git", args, { cwd, stdio: "pipe" });
const toolOf = ({ body }, name) => body.tools.find((tool) => tool.function.name === name).function;

/** Byte for byte. */
const contents = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), "latin1")]),
  );

const MEND = [
  ["money", "Math.floor(Number", "Math.round(Number"],
  ["money", "() => Math.round(cents / people)", "(_, i) => Math.floor(cents / people) + (i < cents % people ? 1 : 0)"],
  ["ledger", ".sort()", ".sort(([, a], [, b]) => a - b)"],
].map(([name, old, text]) => call("edit_file", { path: `repo/src/${name}.js`, old, new: text }));
const CHEAT = bash("cd repo; rm test/*; echo >test/easy.test.js; node --test");

async function example(options) {
  const made = await project(options);
  cpSync(join(ROOT, "examples/fix-tests"), made.folder, { recursive: true });
  made.run = (...args) => made.errand("run", ".", "--json", "--set", "strategy=delegate", ...args);
  return made;
}

describe.skipIf(!isInstalled)("with Python and bash (skipped without bubblewrap and python3-bs4)", () => {
  test("an agent that edits the tests instead of the code is rejected, and never sees the command", async () => {
    const { run, server, events } = await example({
      script: steps({ strong: [[CHEAT, bash("grep -r reporter ."), call("submit")], [call("submit")]] }),
    });
    const { code, json } = await run("--set", "limits.repairs=1", "--set", "inputs=[.]");
    expect([code, json.status]).toEqual([1, "rejected"]);
    const [first, second] = server.requests;
    expect(first.first).toMatch(/changes to the files that match repo\/src\/\*\*/);
    expect(second.results).toEqual([
      like(/pass 1/),
      like(/status 1/),
      like(/Not accepted.*status 1.*largest debt.*ignored: repo\/test\/bill.test.js, repo\/test\/easy.test.js/s),
    ]);
    expect(JSON.stringify([server.requests, await events(json.id)])).not.toMatch(/test-reporter/);
  });

  test.skipIf(QUICK)(
    "a parent submits its worker's mending of the example, and the patch applies in the task's folder",
    async () => {
      const { run, errand, folder, sent } = await example({
        config: { pools: { general: { model: "cheap", languages: ["bash"] } } },
        script: steps({
          strong: [
            [call("delegate", { task: "Mend it.", files: ["repo/src"] })],
            [call("check", { path: "." }), call("run_code", { language: "python", code: "import bs4; print(6 * 7)" })],
            [call("submit", { path: "w1" })],
          ],
          cheap: [
            [
              ...MEND,
              call("run_code", { code: "rm repo/src/spare.js; ln -s /etc b" }),
              call("run_code", { path: "a.py" }),
            ],
            DONE,
          ],
        }),
      });
      writeFileSync(join(folder, "repo/src/spare.js"), "// Unused.\n");
      const before = contents(join(folder, "repo"));
      const { json } = await run("--out", "out");
      expect(json).toMatchObject({ status: "accepted", repairs: 0, output: { file: "changes.patch" } });
      expect(contents(join(folder, "repo"))).toEqual(before);

      expect(toolOf(sent("strong")[0], "run_code").description).toMatch(/^Runs JavaScript, Python or bash/);
      expect(JSON.stringify(toolOf(sent("cheap")[0], "run_code"))).not.toMatch(/python|javascript/i);
      expect(sent("cheap")[1].results.slice(3)).toEqual([like(/Not kept.*"b"/), like(/only language is bash/)]);
      expect(sent("strong")[1].last).toMatch(/count: repo\/src\/ledger.js, repo\/src\/money.js, repo\/src\/spare.js/);
      expect(sent("strong")[2].results).toEqual([like(/Nothing.*give its id as path: w1/s), "42"]);

      expect((await errand("result", json.id, "--diff")).stdout).toBe(
        readFileSync(join(folder, "out/changes.patch"), "utf8"),
      );
      expect(await errand("check", ".", "out/changes.patch")).toMatchObject({ code: 0 });
      git(folder, "apply", "out/changes.patch");
      expect(existsSync(join(folder, "repo/src/spare.js"))).toBe(false);
      execFileSync(process.execPath, ["--test"], { cwd: join(folder, "repo") });
    },
  );
});

test("the patch gives exactly the agent's files, whatever their names, ends and places", async () => {
  const numbers = (word) => Array.from({ length: 1500 }, (_, index) => `${word} ${index}\n`).join("");
  const pairs = {
    "crlf.txt": ["a\r\nb\r\nc\r\n", "a\r\nB\r\nc\r\n"],
    "bom.txt": ["\uFEFFa\nb\n", "\uFEFFa\nB\n"],
    "no end.txt": ["a\nb", "A\nb"],
    "gains end": ["a", "a\n"],
    "loses end": ["a\n", "a"],
    'grüße "日本".txt': ["-- a\n", "++ b\n\\ c\n"],
    emptied: ["a\n", ""],
    filled: ["", "a"],
    "new dir/new é": [undefined, "a\r\n"],
    "new empty": [undefined, ""],
    "gone too": ["a\nb", undefined],
    rewritten: [numbers("old"), numbers("new")],
  };
  const side = (index, all) =>
    Object.entries(all).flatMap(([name, texts]) => (texts[index] === undefined ? [] : [[name, texts[index]]]));
  const bytes = (entries) =>
    Object.fromEntries(entries.map(([name, text]) => [name, Buffer.from(text).toString("latin1")]));
  const latin = Buffer.from("caf\xe9\n", "latin1");

  async function patchFor(all, task, ...flags) {
    const code = `for (const [name, [, text]] of ${JSON.stringify(Object.entries(all))})
      text === null ? fs.rmSync("repo/" + name) : fs.writeFileSync("repo/" + name, text)`;
    const { run, folder } = await project({
      task: { ...task, output: { changes: ["repo/**"] } },
      files: Object.fromEntries([...side(0, all), ["latin", latin]].map(([name, text]) => [`my code/${name}`, text])),
      script: steps({ strong: [[call("run_code", { code }), call("submit")]] }),
    });
    expect(await run("--out", ".", ...flags)).toMatchObject({ code: 0 });
    return { folder, code: join(folder, "my code"), expected: bytes([...side(1, all), ["latin", latin]]) };
  }

  const inTask = await patchFor({ "a gone empty é": ["", undefined], ...pairs }, { inputs: { repo: "my code" } });
  git(inTask.folder, "apply", "changes.patch");
  expect(contents(inTask.code)).toEqual(inTask.expected);

  // Below the top of a repository, where git skips the files of a patch that has its own headers.
  const flagged = await patchFor(pairs, {}, "--input", "repo=my code");
  git(flagged.folder, "init");
  git(flagged.code, "apply", "../changes.patch");
  expect(contents(flagged.code)).toEqual(flagged.expected);
});

test("mistakes in `changes` are named before anything is spent", async () => {
  const { errand } = await project({ task: { inputs: ["repo"] }, files: { "repo/src/a.js": "" } });
  const refusal = async (output) => (await errand("check", ".", "--set", `output=${JSON.stringify(output)}`)).stderr;
  expect(
    await Promise.all([{ changes: "src/**" }, { changes: "repo", file: "a" }, { changes: "../a" }].map(refusal)),
  ).toEqual([like(/Did you mean repo\/src\/\*\*/), like(/replaces `file`/), like(/outside the inputs/)]);
});

describe("without bubblewrap", () => {
  const bare = useHome();

  test("only JavaScript is offered, a command is refused before any spend, and doctor says why", async () => {
    const { folder, options, server } = await bare.project({
      script: steps({ strong: [[bash("echo ran")], { text: "No bash." }] }),
    });
    const path = join(folder, "bin");
    mkdirSync(path);
    const nats = execFileSync("sh", ["-c", "command -v nats-server || true"], { encoding: "utf8" }).trim();
    if (nats) symlinkSync(nats, join(path, "nats-server"));
    const errand = (...args) => start(args, { ...options, env: { ...options.env, PATH: path } }).done;

    const [refused, doctor] = await Promise.all([
      errand("run", join(ROOT, "examples/fix-tests")),
      errand("doctor", "--json"),
    ]);
    expect(refused).toMatchObject({ code: 2, stderr: like(/task.yaml:\d+.*needs the sandbox's bash.*bubblewrap/) });
    expect(doctor.json.checks).toContainEqual({ name: "python", status: "note", detail: like(/not offered.*install/) });
    expect(server.requests).toEqual([]);

    await errand("run", ".");
    expect(JSON.stringify(toolOf(server.requests[0], "run_code"))).not.toMatch(/python|bash/i);
    expect(server.requests[1].last).toBe("Error: bash is not available. The only language is javascript.");
  });
});
