import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { descendants, eventually, hasBubblewrap, stopTheClock, tripwire, workspace } from "../test/support.ts";
import { bareCommand, confined } from "./command.ts";
import { probeSandbox, Sandbox } from "./index.ts";
import { CHILDREN_MAX, IDLE_MS } from "./limits.ts";

const files = workspace();
const folder = mkdtempSync(join(tmpdir(), "errand-sandbox-"));

afterEach(() => vi.unstubAllEnvs());
afterAll(() => rmSync(folder, { recursive: true }));

const SPIN = "fs.readFileSync('wire'); for (;;);";

function open(options?) {
  const sandbox = new Sandbox({ timeMs: 100_000, ...options });
  onTestFinished(() => sandbox.close());
  return sandbox;
}

describe("starting", () => {
  test.runIf(hasBubblewrap)("bubblewrap shows no file of the user's, no network and nowhere to write", () => {
    const mine = join(folder, "mine");
    writeFileSync(mine, "");
    const look = `JSON.stringify([fs.existsSync(${JSON.stringify(mine)}), Object.keys(os.networkInterfaces()), (() => {
      try { fs.writeFileSync("/new", "") } catch (error) { return error.code }
    })()])`;
    const { program, args } = confined({ ...bareCommand(32), args: ["-p", look] });
    expect(JSON.parse(spawnSync(program, args, { encoding: "utf8" }).stdout)).toEqual([false, ["lo"], "EROFS"]);
  });

  test.runIf(process.platform === "linux")("a child has no environment, even without bubblewrap", async () => {
    vi.stubEnv("PATH", folder);
    await open().run({ code: "", files });
    vi.unstubAllEnvs();
    expect(descendants(process.pid).map(({ pid }) => readFileSync(`/proc/${pid}/environ`, "utf8"))).toEqual([""]);
  });

  test.runIf(process.platform === "linux")("goes on without a bubblewrap that fails, and says why", async () => {
    const bin = mkdtempSync(join(folder, "bin-"));
    writeFileSync(join(bin, "bwrap"), "#!/bin/sh\necho no namespaces >&2; exit 1", { mode: 0o755 });
    vi.stubEnv("PATH", bin);
    expect(await probeSandbox()).toEqual({
      works: true,
      bubblewrap: false,
      detail: expect.stringContaining("no namespaces"),
    });
  });

  test("works from npm's flat layout, and rejects when a bundle is missing", async () => {
    const build = join(folder, "build");
    cpSync(process.env.ERRAND_BUILD, build, { recursive: true });
    const { isolatedVm } = JSON.parse(readFileSync(join(build, "origin.json"), "utf8"));
    for (const name of ["isolated-vm", "node-gyp-build"]) {
      const from = dirname(realpathSync(createRequire(isolatedVm).resolve(name)));
      const filter = (path) => !/^\/(src|vendor|node_modules)|\.tgz$/.test(path.slice(from.length));
      cpSync(from, join(folder, "node_modules", name), { recursive: true, filter });
    }
    writeFileSync(
      join(build, "origin.json"),
      JSON.stringify({ isolatedVm: join(folder, "node_modules/isolated-vm/isolated-vm.js") }),
    );
    vi.stubEnv("ERRAND_BUILD", build);
    expect(await probeSandbox()).toMatchObject({ works: true, bubblewrap: hasBubblewrap });

    rmSync(join(build, "sandbox-guest.js"));
    await expect(open().run({ code: "", files })).rejects.toThrow(/could not start.*sandbox-guest/s);
  });
});

describe("a sandbox", () => {
  test("serves others while one script is stuck, and ends that one on abort", async () => {
    const [sandbox, wire, controller] = [open(), tripwire(), new AbortController()];
    const stuck = sandbox.run({ code: SPIN, files: wire.files, signal: controller.signal });
    await wire.tripped;
    const results = await Promise.all(Array.from({ length: 30 }, (_, n) => sandbox.run({ code: `${n}`, files })));
    expect(results.map(({ output }) => Number(output))).toEqual([...results.keys()]);
    expect(descendants(process.pid).filter(({ parent }) => parent === process.pid).length).toBeLessThanOrEqual(
      CHILDREN_MAX,
    );
    controller.abort(new Error("enough"));
    await expect(stuck).rejects.toThrow("enough");
  });

  test("reuses a child, but nothing that a run left in it, and ends it when idle", async () => {
    const sandbox = open();
    await sandbox.run({ code: "globalThis.left = Object.prototype.left = 1", files });
    const children = descendants(process.pid);
    stopTheClock();
    const { output } = await sandbox.run({ code: "[typeof left, typeof ask, typeof guest].join()", files });
    expect(descendants(process.pid)).toEqual(children);
    vi.advanceTimersByTime(IDLE_MS);
    vi.useRealTimers();
    expect(output).toBe("undefined,undefined,undefined\n");
    await eventually(() => descendants(process.pid)).toEqual([]);
  });

  test("keeps the output but not the files at its time limit, which does not count the wait for a file", async () => {
    const [sandbox, wire] = [open(), tripwire()];
    stopTheClock();
    const stuck = sandbox.run({ code: `console.log('a'); fs.writeFileSync('b', ''); ${SPIN}`, files: wire.files });
    await wire.tripped;
    await new Promise(setImmediate);
    vi.advanceTimersByTime(100_000);
    expect(await stuck).toEqual({
      output: "a\n",
      changes: new Map(),
      error: expect.stringContaining("time limit of 100 s"),
    });

    const slow = { ...wire.files, read: async () => vi.advanceTimersByTime(110_000) && "late" };
    expect((await sandbox.run({ code: "fs.readFileSync('wire', 'utf8')", files: slow })).output).toBe("late\n");
  });

  test("reports a child that is killed, and rejects for a failed read or once closed", async () => {
    const [sandbox, wire] = [open(), tripwire()];
    const killed = sandbox.run({ code: SPIN, files: wire.files });
    await wire.tripped;
    process.kill(descendants(process.pid).at(-1).pid, "SIGKILL");
    expect((await killed).error).toMatch(/ended unexpectedly/);

    const failing = { ...wire.files, bytes: () => Promise.reject(new Error("no bus")) };
    await expect(sandbox.run({ code: "try { fs.readFileSync('wire') } catch {}", files: failing })).rejects.toThrow(
      "no bus",
    );

    const waiting = expect(sandbox.run({ code: "", files })).rejects.toThrow("closed");
    await sandbox.close();
    await waiting;
    expect(descendants(process.pid)).toEqual([]);
  });

  test("closes at whatever point of a child's start", async () => {
    for (let turn = 0; turn < 200; turn++) {
      const sandbox = open();
      sandbox.run({ code: "", files }).catch(() => {});
      // Spinning, since the moments in question are microseconds apart.
      for (const until = performance.now() + turn / 50; performance.now() < until; );
      await sandbox.close();
    }
    expect(descendants(process.pid)).toEqual([]);
  });

  test("ends a search that backtracks", async () => {
    const job = {
      pattern: "(a+)+$",
      files: workspace({ a: `${"a".repeat(5000)}b` }),
      paths: ["a"],
      most: 1,
      around: 0,
    };
    expect(await open({ timeMs: 300 }).search(job)).toEqual({
      error: expect.stringMatching(/time limit.*simpler pattern/),
    });
  });

  test("keeps 5 MB of output, and has ceilings on output and files", async () => {
    const sandbox = open();
    const run = (code) => sandbox.run({ code, files });
    expect((await run("for (let i = 0; i < 5e4; i++) console.log('x'.repeat(99))")).output).toHaveLength(5e6);
    expect((await run("console.log('x'.repeat(9e6))")).output.slice(-80)).toMatch(/x\n\[Output was cut at the limit/);
    expect((await run("fs.writeFileSync('a', 'x'.repeat(129e6))")).error).toMatch(/ENOSPC.*limit is 128 MB/);
    const many = await run("for (let i = 0; ; i++) fs.writeFileSync('f' + i, '')");
    expect([many.changes.size, many.error]).toEqual([20_000, expect.stringMatching(/ENOSPC.*limit is 20000 files/)]);
  });
});
