import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { UsageError } from "@errand/protocol";
import { expect, onTestFinished, test } from "vitest";
import { bundleModule } from "./bundle.ts";

function folderOf(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "errand módule #")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

function defaultOf(text) {
  const url = `data:text/javascript;base64,${Buffer.from(text).toString("base64")}`;
  const code = `const { parentPort, workerData } = require("node:worker_threads");
    import(workerData).then((module) => parentPort.postMessage(module.default));`;
  const thread = new Worker(code, { eval: true, workerData: url, execArgv: [] });
  return new Promise((resolve, reject) => thread.on("message", resolve).on("error", reject));
}

test.each([true, false])("a module finds errand, zod, its packages and its place (portable: %s)", async (portable) => {
  const folder = folderOf({
    "main.ts": `\uFEFF#!/usr/bin/env node\r
      import { tool, type ContextPolicy } from "errand";\r
      import { createRequire } from "node:module";
      import { z } from "zod";
      import pad from "pad";
      import old from "./lib/old.cjs";
      const require = createRequire(import.meta.url);
      const n: number = z.number().parse(tool({ n: 1 }).n);
      export default [n, pad, old, import.meta.dirname, typeof require("node:os").EOL];`,
    "lib/old.cjs": `module.exports = [require("node:path").basename(__dirname), require("pad"), typeof require("zod").z];`,
    "node_modules/pad/index.js": `module.exports = "from pad";`,
  });
  const text = await bundleModule(join(folder, "main.ts"), { portable });
  expect(text.includes("from pad")).toBe(portable);
  if (portable) rmSync(folder, { recursive: true });
  expect(await defaultOf(text)).toEqual([1, "from pad", ["lib", "from pad", "object"], folder, "string"]);
});

test("the user's own zod comes first", async () => {
  const folder = folderOf({
    "main.js": `module.exports = require("zod");`,
    "node_modules/zod/index.js": `module.exports = "mine";`,
  });
  expect(await defaultOf(await bundleModule(join(folder, "main.js"), { portable: false }))).toBe("mine");
});

test.each([
  [undefined, /main\.ts does not exist\. Give the path/],
  ["__dirname;\nconst = 1;", /main\.ts:2: Expected identifier.*Correct that line/],
  ['\n\nimport "@shop/sdk/pay";', /main\.ts:3: Could not resolve.*npm install @shop\/sdk$/],
  ['import "./gone.ts";', /main\.ts:1: Could not resolve.*Correct the path/],
  ['import { tol } from "errand"; tol();', /main\.ts:1: .*can import `tool`/],
])("a mistake has its file, line and fix: %j", async (text, message) => {
  const folder = folderOf(text ? { "main.ts": text } : {});
  const error = await bundleModule(join(folder, "main.ts"), { portable: false }).catch((error) => error);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(message);
});
