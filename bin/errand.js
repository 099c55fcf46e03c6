#!/usr/bin/env node
import { join } from "node:path";
import { launch, prepare } from "../packages/launcher/src/launch.js";

await launch(async () => {
  const { node, built } = await prepare();
  const args = ["--disable-warning=ExperimentalWarning", join(built, "cli.mjs"), ...process.argv.slice(2)];
  return {
    command: node,
    args,
    env: { ERRAND_BUILD: built, NODE_COMPILE_CACHE: join(built, "compiled") },
    tethered: true,
  };
});
