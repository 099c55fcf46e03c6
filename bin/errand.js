#!/usr/bin/env node
import { join } from "node:path";
import { launch, prepare } from "../packages/launcher/src/launch.js";

await launch(async () => {
  const { node, built, env } = await prepare();
  const args = ["--disable-warning=ExperimentalWarning", join(built, "cli.mjs"), ...process.argv.slice(2)];
  return { command: node, args, env, tethered: true };
});
