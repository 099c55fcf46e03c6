import { spawn } from "node:child_process";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { eventually, isRunning, withTools } from "../test/tools.ts";

const HEAD = `import { tool } from "errand"; import { z } from "zod"; import fs from "node:fs";\n`;
const shop = (text, options = {}, env = {}) =>
  withTools({ shop: { module: "shop.ts", ...options } }, { "shop.ts": HEAD + text }, env);
const result = (text) => ({ result: { text } });
const failure = (text) => ({ result: { text: expect.stringMatching(text), isError: true } });

test("what is approved is what runs", async () => {
  const { list, review, call, tools } = shop(`
    export const refund = tool({
      description: "Pays back", idempotent: true,
      inputSchema: z.object({ usd: z.number(), note: z.string().default(() => crypto.randomUUID()) }),
      needsApproval: async ({ usd }, { calls }) => usd + calls.reduce((sum, call) => sum + call.usd, 0) > 50,
      execute: (args, { idempotencyKey, labels }) => ({ args, idempotencyKey, labels }),
    });
    export const cents = tool({ inputSchema: z.object({ usd: z.number().transform((n) => n * 100) }), execute: (args) => args });
    export const pool = { execute() {} };
    export default tool({ needsApproval() { throw new Error("no"); }, execute() { throw new Error("Out of stock"); } });`);
  expect((await list()).tools.map(({ name }) => name)).toEqual(["cents", "refund", "shop"]);
  expect(tools.refund).toEqual({
    name: "refund",
    description: "Pays back",
    parameters: { type: "object", properties: { usd: { type: "number" }, note: expect.anything() }, required: ["usd"] },
    source: "shop",
    original: "refund",
    idempotent: true,
  });
  expect(tools.cents.idempotent).toBe(false);

  const small = await review("refund", { usd: 30, extra: 1 });
  expect(small).toEqual({ arguments: { usd: 30, note: expect.any(String) }, needsApproval: false });
  const ran = { args: small.arguments, idempotencyKey: "key-1", labels: { team: "a" } };
  expect(await call("refund", small.arguments)).toEqual(result(JSON.stringify(ran)));
  expect(await review("refund", { usd: 30 }, [small.arguments])).toMatchObject({ needsApproval: true });
  expect(await review("refund", { usd: "all" })).toEqual({ problem: expect.stringMatching(/usd: .*expected number/) });
  expect(await call("refund", {})).toEqual(failure(/^refund did not run: usd/));

  expect(await review("cents", { usd: 2 })).toEqual({ arguments: { usd: 2 }, needsApproval: true });
  expect(await call("cents", { usd: 2 })).toEqual(result('{"usd":200}'));
  expect(await review("shop")).toEqual({ arguments: {}, needsApproval: true });
  expect(await call("shop")).toEqual(failure(/^Out of stock$/));
});

test("an error keeps its causes, whether it is thrown or returned", async () => {
  const { list, call } = shop(`
    const failed = new TypeError("fetch failed", { cause: new AggregateError([new Error("connect ECONNREFUSED")]) });
    export const throws = tool({ execute() { throw failed; } });
    export const returns = tool({ execute: () => failed });`);
  await list();
  expect(await call("throws")).toEqual(failure(/^fetch failed: connect ECONNREFUSED$/));
  expect(await call("returns")).toEqual(result('{"name":"TypeError","message":"fetch failed: connect ECONNREFUSED"}'));
});

test("every kind of schema is offered and enforced alike", async () => {
  const { list, review } = shop(`
    import { z as z3 } from "zod/v3"; import * as mini from "zod/mini";
    const json = { $schema: "http://json-schema.org/draft-07/schema#", type: "object", required: ["id"],
      properties: { id: { type: "string" }, n: { type: "number", default: 1 } } };
    const of = (inputSchema) => tool({ inputSchema, needsApproval: false, execute() {} });
    export default {
      json: of(json),
      three: of(z3.object({ id: z3.string(), n: z3.number().default(1) })),
      mini: of(mini.object({ id: mini.string(), n: mini._default(mini.number(), 1) })),
    };`);
  const { tools } = await list();
  expect(tools).toHaveLength(3);
  for (const { name, parameters } of tools) {
    const properties = { id: { type: "string" }, n: { type: "number", default: 1 } };
    expect(parameters).toEqual({ type: "object", properties, required: ["id"] });
    expect(await review(name, { id: "a", odd: 1 })).toEqual({ arguments: { id: "a", n: 1 }, needsApproval: false });
    expect(await review(name, { id: 1 })).toEqual({ problem: expect.stringContaining("did not run: id: ") });
  }
});

test("an edit is seen by the next run, and a broken one stops no call", async () => {
  const version = (text) => `export const version = tool({ execute: () => "${text}" });`;
  const { list, call, write, toolbox, config } = shop(version("one"));
  await list();
  for (const [text, message] of [
    ["const = 1", /shop\.ts:2: /],
    ["throw new Error('No licence')", /did not load: No licence/],
    ["console.error('Bye'); process.exit(4)", /exited with code 4. It printed:\nBye/],
    ["export const n = 1", /exports no tool/],
    ["export const t = tool({ parameters: {}, execute() {} })", /t has the key `parameters`/],
    ["export const t = tool({ inputSchema: {}, needApproval: false, execute() {} })", /mean `needsApproval`/],
    ["export const t = { inputSchema: {}, outputSchema: {}, idempotant: true, execute() {} }", /mean `idempotent`/],
    ["export const t = tool({ inputSchema: { n: z.number() }, execute() {} })", /Put them in z.object/],
    ["export const t = tool({ inputSchema: z.string(), execute() {} })", /of t is not of an object/],
  ]) {
    write("shop.ts", HEAD + text);
    await expect(list()).rejects.toMatchObject({ at: ["tools", "shop"], message: expect.stringMatching(message) });
  }
  expect(await call("version")).toEqual(result("one"));
  write("shop.ts", HEAD + version("two"));
  await list();
  expect(await call("version")).toEqual(result("two"));
  await expect(toolbox.list(config, ["shp"], [])).rejects.toThrow('Did you mean "shop"?');
});

test("a call that exits, crashes or is cancelled is half-done, and harms no other", async () => {
  const { list, call, write, read, logged } = shop(`
    const until = (name) => new Promise((resolve) => setInterval(() => fs.existsSync(name) && resolve(), 10));
    export const wait = tool({ async execute() { fs.writeFileSync("begun", ""); await until("go"); return "whole"; } });
    export const litter = tool({ execute() { until("begun").then(() => { throw new Error("stray"); }); } });
    export const exit = tool({ execute() { console.log("{}"); process.exit(0); } });
    export const crash = tool({ execute: () => new Promise(() => setTimeout(() => { throw new Error("late"); })) });
    export const watch = tool({ execute: (_, { signal }) => new Promise((_, reject) => {
      signal.onabort = () => reject(fs.writeFileSync("aborted", "yes"));
      fs.writeFileSync("watching", "yes");
    }) });`);
  await list();
  expect(await call("litter")).toEqual(result("Done."));
  const waiting = call("wait");
  await eventually(() => logged).toContain("stray");
  const cancel = new AbortController();
  const others = Promise.all([call("exit"), call("crash"), call("watch", {}, cancel.signal)]);
  await eventually(() => read("watching")).toBe("yes");
  cancel.abort();
  expect(await others).toEqual([
    { halfDone: "exit was cut off: its process exited with code 0." },
    { halfDone: "crash was cut off: its process exited with code 1." },
    { halfDone: "watch was cut off: the call was cancelled." },
  ]);
  expect(read("aborted")).toBe("yes");
  write("go", "");
  expect(await waiting).toEqual(result("whole"));
  expect(await call("exit", {}, cancel.signal)).toEqual(failure(/did not run: the call was cancelled/));
});

test("a stray error between the steps of a call does not cut it off", async () => {
  const { list, call } = shop(`
    const stray = () => setImmediate(() => { throw new Error("stray"); });
    export default tool({ inputSchema: z.object({}).refine(stray), execute: () => "whole" });`);
  await list();
  expect(await call("shop")).toEqual(result("whole"));
});

test("the deadline ends a loop, and a needsApproval that hangs asks", async () => {
  const text = `export const spin = tool({ needsApproval: () => new Promise(() => {}), execute() { for (;;); } });`;
  const { list, call, review } = shop(text, { timeout: "100ms" });
  await list();
  expect(await Promise.all([call("spin"), review("spin")])).toEqual([
    { halfDone: "spin was cut off: it did not finish within its timeout of 100ms." },
    { arguments: {}, needsApproval: true },
  ]);
});

test("processes are kept warm and bounded, and one that died or cannot start cuts off no call", async () => {
  const { list, call, write } = shop(`
    if (fs.existsSync("down")) throw new Error("No database");
    export const pid = tool({ execute: () => process.pid });`);
  await list();
  const pid = async () => Number((await call("pid")).result.text);
  const first = await pid();
  expect(await pid()).toBe(first);
  process.kill(first, "SIGKILL");
  const second = await pid();
  expect(second).toBeGreaterThan(0);
  write("down", "");
  process.kill(second, "SIGKILL");
  expect(await call("pid")).toEqual(failure(/did not run: its module did not load: No database/));

  write("shop.ts", `${HEAD}export const pid = tool({ execute: () => process.pid });`);
  await list();
  const pids = new Set(await Promise.all(Array.from({ length: 100 }, pid)));
  expect(pids.has(Number.NaN)).toBe(false);
  expect(pids.size).toBeLessThanOrEqual(16);
});

test("no secret leaves, even where a result is cut", async () => {
  const { list, call, review, logged } = shop(
    `const key = process.env.SHOP_KEY;
    export const leak = tool({
      description: "Uses " + key,
      inputSchema: z.object({ key: z.string().default(key), mode: z.string().refine((mode) => mode !== "bad", key) }),
      execute({ mode }) {
        console.log("key", key);
        if (mode === "throw") throw new Error(process.env.DATABASE_URL);
        return mode === "long" ? "x".repeat(8e6 - 6) + key : { key, big: 1n };
      },
    });`,
    {},
    { SHOP_KEY: 'hunter"2\\secret', DATABASE_URL: "postgres://app:swordfish@db/shop" },
  );
  expect(JSON.stringify(await list())).not.toContain("hunter");
  expect(await review("leak", { mode: "a" })).toEqual({ arguments: { mode: "a" }, needsApproval: true });
  expect(await review("leak", { mode: "bad" })).toEqual({ problem: "leak did not run: mode: [SHOP_KEY]." });
  expect(await call("leak", { mode: "a" })).toEqual(result('{"key":"[SHOP_KEY]","big":"1"}'));
  expect(await call("leak", { mode: "throw" })).toEqual(failure(/app:\[DATABASE_URL\]@db/));
  const long = await call("leak", { mode: "long" });
  expect(long.result.text.slice(-80)).toMatch(/^x+\n\[The rest is lost: a result may have 8,000,000 characters.\]$/);
  await eventually(() => logged).toContain("key [SHOP_KEY]");
});

test.skipIf(process.platform !== "linux")("a killed guard leaves no process behind", async () => {
  const { config, read } = withTools(
    {
      shop: { module: "shop.ts" },
      deaf: { command: "sh", args: ["-c", "trap '' TERM; sleep 600 & echo $$ $! > server; wait"] },
    },
    {
      "shop.ts": `${HEAD}export default tool({ execute() { fs.writeFileSync("child", "" + process.pid); for (;;); } });`,
    },
  );
  const contents = `import { Toolbox } from "./index.ts";
    const [toolbox, config] = [new Toolbox(console), ${JSON.stringify(config)}];
    toolbox.list(config, ["deaf"], []);
    toolbox.call(config, { source: "shop", original: "shop" }, {}, { signal: new AbortController().signal });`;
  const outfile = join(config.folder, "guard.cjs");
  buildSync({ stdin: { contents, resolveDir: import.meta.dirname }, outfile, bundle: true, platform: "node" });
  const guard = spawn(process.execPath, [outfile], { stdio: "inherit" });
  onTestFinished(() => void guard.kill("SIGKILL"));
  const running = () => `${read("child")} ${read("server")}`.match(/\d+/g)?.filter(isRunning);
  await eventually(running).toHaveLength(3);
  guard.kill("SIGKILL");
  await eventually(running).toEqual([]);
});
