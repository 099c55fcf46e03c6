import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { descendants, eventually, hasBubblewrap, processes, stopTheClock, workspace } from "../test/support.ts";
import { probeSandbox, Sandbox } from "./index.ts";
import { OUTPUT_CHARS_MAX } from "./limits.ts";

const files = workspace();
const folder = mkdtempSync(join(tmpdir(), "errand-sandbox-"));

afterEach(() => vi.unstubAllEnvs());
afterAll(() => rmSync(folder, { recursive: true }));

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
  ])("%s meets the time limit, and the next run works", async (_, code) => {
    const { error, output } = await hasty.run({ code, files });
    expect(error).toMatch(/time limit/);
    expect(output.length).toBeLessThan(OUTPUT_CHARS_MAX + 200);
    stopTheClock();
    expect((await hasty.run({ code: "1 + 1", files })).output).toBe("2\n");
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
      "{ refs: new Map([['a', {}], ['b', {}]]), mounts: [], bytes: async (path) => (path === 'b' && setImmediate(console.log), '') }";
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
      "process.exitCode = +(await sandbox.run({ code: '7', files: { refs: new Map(), mounts: [] } })).output",
      PATH,
    );
    expect(await once(parent, "exit")).toEqual([7, null]);
  });
});
