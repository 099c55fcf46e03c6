import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { descendants, processes, tripwire, workspace } from "../test/support.ts";
import { probeSandbox, Sandbox } from "./index.ts";
import { CHILDREN_MAX, IDLE_MS, OUTPUT_CHARS_MAX } from "./limits.ts";

const files = workspace();
const folder = mkdtempSync(join(tmpdir(), "errand-sandbox-"));
const hasBubblewrap =
  spawnSync("bwrap", "--unshare-all --unshare-user --disable-userns --ro-bind / / --proc /proc true".split(" "))
    .status === 0;
const eventually = (read) => expect.poll(read, { timeout: 60_000 });
const SPIN = "fs.readFileSync('wire'); for (;;);";

afterEach(() => vi.unstubAllEnvs());
afterAll(() => rmSync(folder, { recursive: true }));

function open(options?) {
  const sandbox = new Sandbox({ timeMs: 100_000, ...options });
  onTestFinished(() => sandbox.close());
  return sandbox;
}

/** A program that owns a sandbox. */
function owner(body, PATH) {
  const contents = `import { Sandbox } from "./index.ts"; const sandbox = new Sandbox({ timeMs: 1e6 }); ${body}`;
  const outfile = join(folder, "owner.mjs");
  buildSync({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    platform: "node",
    format: "esm",
    outfile,
  });
  const child = spawn(process.execPath, [outfile], {
    env: { ...process.env, PATH },
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

describe.each([
  { way: "inside bubblewrap", bubblewrap: true, PATH: process.env.PATH },
  { way: "without bubblewrap", bubblewrap: false, PATH: folder },
])("$way", ({ bubblewrap, PATH }) => {
  const it = test.skipIf(bubblewrap && !hasBubblewrap);
  const [hasty, small] = [new Sandbox({ timeMs: 400 }), new Sandbox({ timeMs: 100_000, memoryMb: 32 })];
  beforeAll(async () => {
    vi.stubEnv("PATH", PATH);
    await Promise.all([hasty.run({ code: "", files }), small.run({ code: "", files })]);
    vi.unstubAllEnvs();
  });
  afterAll(() => Promise.all([hasty.close(), small.close()]));

  it("the probe says so", async () => {
    vi.stubEnv("PATH", PATH);
    expect(await probeSandbox()).toEqual({ works: true, bubblewrap, detail: expect.stringContaining("bubblewrap") });
    expect([hasty.confinement.bubblewrap, small.confinement.bubblewrap]).toEqual([bubblewrap, bubblewrap]);
  });

  it.each([
    ["a busy loop", "for (;;);"],
    ["a microtask loop", "for (;;) await 0;"],
    ["a slow regular expression", "/(a+)+$/.test('a'.repeat(5000) + 'b')"],
    ["a promise that never resolves", "await new Promise(() => {})"],
    ["a loop after awaiting the host", "await new Promise((r) => setTimeout(r, 1)); for (;;);"],
    ["a flood of logs", "for (;;) console.log('x'.repeat(100));"],
  ])("%s meets the time limit", async (_, code) => {
    const { error, output } = await hasty.run({ code, files });
    expect(error).toMatch(/time limit/);
    expect(output.length).toBeLessThan(OUTPUT_CHARS_MAX + 200);
  });

  it.each([
    ["a growing Map", "const m = new Map(); for (let i = 0; ; i++) m.set(i, i);"],
    ["Array.from", "Array.from({ length: 1e8 })"],
    ["fill", "new Array(1e8).fill(0)"],
    ["a huge split", "const parts = 'a'.repeat(1e8).split('');"],
    ["a large buffer", "new ArrayBuffer(1e9)"],
    [
      "a resizable buffer",
      "const b = new ArrayBuffer(0, { maxByteLength: 4e8 }); b.resize(4e8); new Uint8Array(b).fill(1); 0",
    ],
    [
      "WebAssembly's memory",
      "const m = new WebAssembly.Memory({ initial: 6000 }); new Uint8Array(m.buffer).fill(1); 0",
    ],
  ])("%s meets the memory limit, and the next run works", async (_, code) => {
    const stopped = await small.run({ code: `console.log('before'); ${code}`, files });
    expect(stopped).toMatchObject({ output: "before\n", error: expect.stringMatching(/memory limit/) });
    expect((await small.run({ code: "1 + 1", files })).output).toBe("2\n");
  });

  it("a child does not outlive an owner that is killed while it spins", async () => {
    const wire =
      "{ sizes: new Map([['a', 0], ['b', 0]]), read: async (path) => (path === 'b' && setImmediate(console.log), '') }";
    const parent = owner(
      `await sandbox.run({ code: "fs.readFileSync('a'); fs.readFileSync('b'); for (;;);", files: ${wire} })`,
      PATH,
    );
    await once(parent.stdout, "data");
    const pids = descendants(parent.pid).map(({ pid }) => pid);
    expect(pids).toHaveLength(bubblewrap ? 3 : 1);
    parent.kill("SIGKILL");
    await eventually(() => processes().filter(({ pid }) => pids.includes(pid))).toEqual([]);
  });

  it("an owner that never closes its sandbox gets its result and exits", async () => {
    const parent = owner(
      "new Sandbox().warm(); process.exitCode = +(await sandbox.run({ code: '7', files: { sizes: new Map() } })).output",
      PATH,
    );
    expect(await once(parent, "exit")).toEqual([7, null]);
  });
});

describe("starting", () => {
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
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const { output } = await sandbox.run({ code: "[typeof left, typeof ask, typeof guest].join()", files });
    expect(descendants(process.pid)).toEqual(children);
    vi.advanceTimersByTime(IDLE_MS);
    vi.useRealTimers();
    expect(output).toBe("undefined,undefined,undefined\n");
    await eventually(() => descendants(process.pid)).toEqual([]);
  });

  test("works again after its time limit, which does not count the wait for a file", async () => {
    const [sandbox, wire] = [open(), tripwire()];
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const stuck = sandbox.run({ code: `console.log('a'); fs.writeFileSync('b', ''); ${SPIN}`, files: wire.files });
    await wire.tripped;
    await new Promise(setImmediate);
    vi.advanceTimersByTime(100_000);
    expect(await stuck).toEqual({
      output: "a\n",
      changes: new Map(),
      error: expect.stringContaining("time limit of 100 s"),
    });

    const slow = { sizes: wire.files.sizes, read: async () => vi.advanceTimersByTime(110_000) && "late" };
    expect((await sandbox.run({ code: "fs.readFileSync('wire', 'utf8')", files: slow })).output).toBe("late\n");
  });

  test("reports a child that is killed, and rejects for a failed read or once closed", async () => {
    const [sandbox, wire] = [open(), tripwire()];
    const killed = sandbox.run({ code: SPIN, files: wire.files });
    await wire.tripped;
    process.kill(descendants(process.pid).at(-1).pid, "SIGKILL");
    expect((await killed).error).toMatch(/ended unexpectedly/);

    const failing = { sizes: wire.files.sizes, read: () => Promise.reject(new Error("no bus")) };
    await expect(sandbox.run({ code: "try { fs.readFileSync('wire') } catch {}", files: failing })).rejects.toThrow(
      "no bus",
    );

    const waiting = expect(sandbox.run({ code: "", files })).rejects.toThrow("closed");
    await sandbox.close();
    await waiting;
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
