#!/usr/bin/env node
// Runs a development tool (vitest, biome, tsc, pnpm) after the same set-up as the command itself.
import { delimiter, dirname, join } from "node:path";
import { PNPM } from "../packages/launcher/src/dependencies.js";
import { launch, prepare, ROOT } from "../packages/launcher/src/launch.js";

await launch(async () => {
  const [tool = "vitest", ...args] = process.argv.slice(2);
  if (tool === "pnpm") return { command: "npx", args: [...PNPM, ...args] };
  const { node, built } = await prepare();
  const tools = join(ROOT, "node_modules", ".bin");
  const PATH = [tools, dirname(node), process.env.PATH].join(delimiter);
  return {
    command: join(tools, tool),
    args,
    env: { PATH, ERRAND_BUILD: built, NODE_COMPILE_CACHE: join(built, "compiled") },
  };
});
