import { execFileSync } from "node:child_process";
import {
  chmodSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Bus } from "../packages/bus/src/index.ts";
import { hasBubblewrap } from "../packages/sandbox/test/support.ts";
import { connect } from "../packages/sdk/src/errand.js";
import { Home } from "../packages/stack/src/home.ts";
import { call, DONE, KEY, steps, useHome, writeFiles } from "./support/project.ts";

const { home, project } = useHome();
const like = (pattern) => expect.stringMatching(pattern);
const js = (code) => call("run_code", { code });
const bash = (code) => call("run_code", { language: "bash", code });

const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
const ARCHIVE = Buffer.concat([Buffer.from([0x1f, 0x8b, 8]), EVERY_BYTE]);

test("in a fan-out, a link stands for its target", async () => {
  const { run, folder, sent } = await project({
    task: { inputs: ["data"] },
    files: { "data/a.txt": "text" },
    script: steps({
      strong: [[call("delegate", { task: "Read it.", each: "data/*" })], { text: "Read." }],
      cheap: [DONE],
    }),
  });
  symlinkSync("a.txt", join(folder, "data/latest"));
  symlinkSync(".", join(folder, "data/here"));
  await run();
  expect(sent("cheap").map(({ first }) => first)).toEqual(
    Array(2).fill(like(/Your item: data\/a.txt.*a.txt \(4 bytes\)/s)),
  );
});

test("a binary file goes through a worker, memory, a hidden check and every way out, byte for byte", async () => {
  const { run, errand, start, folder, sent } = await project({
    task: {
      inputs: ["data"],
      memory: "kept",
      output: { file: "out.gz", checks: [{ equals: "expected.gz" }] },
    },
    files: { "data/a.gz": ARCHIVE, "data/b.txt": "text", "expected.gz": ARCHIVE },
    script: steps({
      strong: [
        [
          call("read_file", { path: "data/latest" }),
          call("search", { pattern: "x" }),
          call("edit_file", { path: "data/a.gz", old: "a", new: "b" }),
          call("submit", { path: "data/b.txt" }),
          js(`fs.writeFileSync("wrong", fs.readFileSync("data/a.gz").subarray(1))`),
          call("submit", { path: "wrong" }),
          call("delegate", { task: "Copy it.", files: ["data/latest"] }),
        ],
        [
          js(`fs.chmodSync("w1/copy", 0o755); fs.copyFileSync("w1/copy", "memory/a.gz")`),
          call("submit", { path: "memory/a.gz" }),
        ],
      ],
      cheap: [[js(`fs.copyFileSync("data/latest", "copy")`)], DONE],
    }),
  });
  symlinkSync("a.gz", join(folder, "data/latest"));
  const { json } = await run("--out", "out");
  expect(json).toMatchObject({ status: "accepted", repairs: 2 });
  expect(sent("strong")[0].first).toContain(
    "data/a.gz (259 bytes, binary)\ndata/b.txt (4 bytes)\ndata/latest (link to a.gz)",
  );
  expect(sent("strong")[1].results.slice(0, 6)).toEqual([
    like(/data\/a.gz is a binary GZ file \(application\/gzip\) of 259 bytes.*run_code/),
    like(/^1 match.*Not searched: 1 binary file/s),
    like(/is a binary GZ file/),
    like(/is text, which out.gz cannot be/),
    "[Wrote wrong (258 bytes, binary)]",
    like(/does not have the expected bytes/),
  ]);

  const printed = (...args) => buffer(start(...args).child.stdout);
  expect(await Promise.all([printed("result", json.id), printed("memory", "read", "kept", "a.gz")])).toEqual([
    ARCHIVE,
    ARCHIVE,
  ]);
  expect(readFileSync(join(folder, "out/out.gz"))).toEqual(ARCHIVE);
  expect(statSync(join(folder, "out/out.gz")).mode & 0o100).toBe(0o100);
  expect(await errand("check", ".", "out/out.gz")).toMatchObject({ code: 0 });

  const other = await project({
    script: steps({
      strong: [
        [
          js(`fs.writeFileSync("out.bin", Buffer.concat([fs.readFileSync("in"), fs.readFileSync("memory/a.gz")]))`),
          call("submit"),
        ],
      ],
    }),
  });
  vi.stubEnv("TEST_KEY", KEY);
  const library = await connect({ home, config: join(other.folder, "errand.yaml"), url: "" });
  onTestFinished(() => library.close());
  const task = { goal: "Join them.", memory: "kept", output: { file: "out.bin" } };
  const started = await library.start(task, { inputs: { in: { content: new Uint8Array(EVERY_BYTE) } } });
  expect((await started.result()).value).toEqual(Buffer.concat([EVERY_BYTE, ARCHIVE]));
});

async function storedMounts() {
  const bus = await Bus.connect(new Home(home).address("host-guard"), "host-guard");
  onTestFinished(() => bus.close());
  const { state } = await bus.manager.streams.info("ERRAND_FILES", { subjects_filter: "errand.files._mounts.>" });
  return new Set(Object.keys(state.subjects ?? {}).map((subject) => subject.split(".")[3])).size;
}

describe.skipIf(!hasBubblewrap)("a repository (skipped without bubblewrap)", () => {
  const cache = mkdtempSync(join(tmpdir(), "errand-cache-"));
  afterAll(() => rmSync(cache, { recursive: true }));
  const TEST = "touch node_modules/.cache/a && ! touch node_modules/a && node_modules/.bin/runner && ./go.sh";

  async function repository(script, mount = ["node_modules"]) {
    const made = await project({
      task: {
        inputs: { repo: { path: "repo", mount } },
        sandbox: { timeout: "2s" },
        output: { changes: ["repo/**"], checks: [{ command: { run: TEST, cwd: "repo" } }] },
      },
      files: {
        "repo/.gitignore": "node_modules\n",
        "repo/own/index.js": "module.exports = 1;\n",
        "repo/go.sh": "#!/bin/sh\n",
        "repo/latin.txt": Buffer.from("caf\xe9 old\n", "latin1"),
        "repo/node_modules/runner/cli.js": '#!/usr/bin/env node\nprocess.exit(require("own") - 2);\n',
        "repo/node_modules/.bin/.keep": "",
      },
      env: { ERRAND_CACHE: cache },
      script,
    });
    const modules = join(made.folder, "repo/node_modules");
    chmodSync(join(modules, "runner/cli.js"), 0o755);
    symlinkSync("../runner/cli.js", join(modules, ".bin/runner"));
    symlinkSync("../own", join(modules, "own"));
    return made;
  }

  test("a change passes its tests through a mount, which is stored once and goes with its last run", async () => {
    const script = steps({
      strong: [
        [
          call("list_files"),
          call("search", { pattern: "process.exit" }),
          call("write_file", { path: "repo/node_modules/a", content: "" }),
          js(`console.log(require("./repo/node_modules/own")); fs.rmSync("repo/node_modules/runner/cli.js")`),
          call("edit_file", { path: "repo/own/index.js", old: "1", new: "2" }),
          call("edit_file", { path: "repo/latin.txt", old: "old", new: "new" }),
          bash(`cd repo; chmod +x go.sh; ln -s go.sh run; printf '\\0\\377' >a.bin; ${TEST}`),
        ],
        [call("submit")],
      ],
    });
    const [first, second] = [await repository(script), await repository(script)];
    const ids = [(await first.run("--out", "out")).json, (await second.run()).json].map(({ id }) => id);
    const [listed, found, ...rest] = first.server.requests[1].results;
    expect([listed + found, ...rest]).toEqual([
      expect.not.stringContaining("node_modules"),
      like(/read-only folder that only code can see/),
      like(/EROFS.*printed:\n1$/s),
      like(/^Edited/),
      like(/^Edited/),
      like(
        /^touch.*Read-only.*\n\[Wrote repo\/a.bin \(2 bytes, binary\), repo\/go.sh .*repo\/run \(link to go.sh\)\]$/,
      ),
    ]);
    expect(JSON.stringify(first.server.requests[0].body.tools)).toMatch(
      /up to 2 s.*sees repo\/node_modules, read-only/,
    );

    expect(await first.errand("check", ".", "out/changes.patch")).toMatchObject({ code: 0 });
    expect(readdirSync(join(cache, "mounts"))).toHaveLength(1);
    execFileSync("git", ["apply", "out/changes.patch"], { cwd: first.folder });
    execFileSync("./run", { cwd: join(first.folder, "repo") });
    expect(readlinkSync(join(first.folder, "repo/run"))).toBe("go.sh");
    expect(readFileSync(join(first.folder, "repo/latin.txt"), "latin1")).toBe("caf\xe9 new\n");

    const counts = [await storedMounts()];
    for (const id of ids) {
      await first.errand("rm", id);
      counts.push(await storedMounts());
    }
    expect(counts).toEqual([1, 1, 0]);
  });

  test("a task sets the time that code may take", async () => {
    const { run, server } = await repository(steps({ strong: [[bash("sleep 99")], { text: "Slow." }] }));
    await run("--set", "output=null", "--set", "sandbox.timeout=1s");
    expect(server.requests[1].last).toMatch(/time limit of 1 s/);
  });

  test("a mount that is lacking, is misnamed or holds a key is reported before any spend", async () => {
    const { errand, run, folder, server } = await repository(undefined, []);
    const mounting = (name) => ["--set", `inputs.repo.mount=[${name}]`];
    writeFiles(folder, { "repo/node_modules/runner/.env": `KEY=${KEY}` });
    const ends = await Promise.all([
      errand("check", "."),
      errand("check", ".", ...mounting("vendor")),
      errand("check", ".", ...mounting("..")),
      run(...mounting("node_*")),
    ]);
    expect(ends).toMatchObject([
      { code: 0, stderr: like(/may need repo\/node_modules.*\{ path: repo, mount: \[node_modules\] \}/) },
      { code: 2, stderr: like(/no repo\/vendor to mount/) },
      { code: 2, stderr: like(/not inside repo/) },
      { code: 2, stderr: like(/node_modules\/runner\/.env holds the value of TEST_KEY/) },
    ]);
    expect(server.requests).toEqual([]);
  });
});
