#!/usr/bin/env node
// Runs a development tool (vitest, biome, tsc, pnpm) after the same set-up as the command itself.
import { delimiter, dirname, join } from "node:path";
import { PNPM } from "../packages/launcher/src/dependencies.js";
import { launch, prepare, ROOT } from "../packages/launcher/src/launch.js";

/** The console's page is a project of its own, so that no other code sees a browser's globals. */
const TSC_ARGS = ["--build", ".", "packages/console/src/page"];

await launch(async () => {
  const [tool = "vitest", ...args] = process.argv.slice(2);
  if (tool === "pnpm") return { command: "npx", args: [...PNPM, ...args] };
  const { node, env } = await prepare();
  const tools = join(ROOT, "node_modules", ".bin");
  const PATH = [tools, dirname(node), process.env.PATH].join(delimiter);
  return {
    command: join(tools, tool),
    args: tool === "tsc" && args.length === 0 ? TSC_ARGS : args,
    env: { ...env, PATH },
  };
});
