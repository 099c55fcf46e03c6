import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { bundleArgs } from "@errand/stack/build";
import { openLog } from "@errand/stack/kept";
import type { Driver } from "./driver.ts";

/** Leaves the drive to a process of its own, whose output goes to the home's logs. */
export async function detachGroup({ session: { app }, group }: Driver): Promise<void> {
  const { home, cwd, env } = app;
  home.create("logs");
  const log = openLog(home, group.id);
  const args = bundleArgs("cli", "resume", group.id);
  const child = spawn(process.execPath, args, { cwd, env, detached: true, stdio: ["ignore", log, log] });
  closeSync(log);
  await once(child, "spawn");
  child.unref();
  await group.heartbeat.beat(child.pid);
}
