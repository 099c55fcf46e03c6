import { type ChildProcess, spawn } from "node:child_process";
import { closeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Bus, BusError } from "@errand/bus";
import { findNatsServer } from "@errand/launcher";
import { fetchWith, networkOf } from "@errand/network";
import { bundleArgs } from "../build.ts";
import { order, type Status } from "./control.ts";
import { Disk } from "./disk.ts";
import type { Home } from "./home.ts";
import { openLog } from "./kept.ts";

const POLL_MS = 25;
const START_WAIT_MS = 90_000;
const HOLD_TIMEOUT_MS = 3000;

/** The stack gets these and no more. Keys, proxies and certificates come with each command, and not by the environment. */
const INHERITED = /^(PATH|HOME|TMPDIR|TZ|LANG|NODE_COMPILE_CACHE|SSL_CERT_DIR|ERRAND_(BUILD|LOG_LEVEL|PYTHON))$/;

export interface Attachment {
  bus: Bus;
  status: Status;
}

/** Connects to the home's stack, if it has one that is not on its way out. */
export async function attach(home: Home): Promise<Attachment | undefined> {
  for (const deadline = Date.now() + START_WAIT_MS; home.isSupervised; await sleep(POLL_MS)) {
    if (Date.now() > deadline) throw new BusError(`The stack does not answer. ${whyOrWhere(home)}`);
    const address = home.address("client");
    const bus = address && (await Bus.connect(address, "client").catch(() => undefined));
    while (bus && home.isSupervised && Date.now() < deadline && address.url === home.address("client")?.url) {
      const status = await order(bus, { verb: "hold" }, HOLD_TIMEOUT_MS).catch(() => sleep(POLL_MS));
      if (status) return { bus, status };
    }
    await bus?.close();
  }
  return undefined;
}

/**
 * Connects to the home's stack, starting it if need be.
 * @param carryOn whether a new stack goes on with the runs that the last one left running, or stops them
 */
export async function ensureStack(home: Home, carryOn: boolean): Promise<Attachment> {
  home.create("stack", "bus", "logs");
  let supervisor: ChildProcess | undefined;
  for (; ; await sleep(POLL_MS)) {
    const attachment = await attach(home);
    if (attachment) return attachment;
    if (supervisor?.exitCode || supervisor?.signalCode) {
      throw new BusError(`The stack could not start. ${whyOrWhere(home, "stack.log")}`);
    }
    // One that left quietly had found the lock taken, by a stack that has since gone.
    if (supervisor?.exitCode !== null) supervisor = await spawnSupervisor(home, carryOn);
  }
}

/** On a full disk the logs say nothing. */
const whyOrWhere = (home: Home, log = ""): string => new Disk(home).problem ?? `See ${home.file("logs", log)}.`;

async function spawnSupervisor(home: Home, carryOn: boolean): Promise<ChildProcess> {
  const args = bundleArgs(
    "supervisor",
    home.path,
    await findNatsServer(fetchWith(networkOf(process.env))),
    ...(carryOn ? ["carry-on"] : []),
  );
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)));
  const log = openLog(home, "stack");
  const child = spawn(process.execPath, args, { cwd: home.path, env, detached: true, stdio: ["ignore", log, log] });
  closeSync(log);
  child.unref();
  return child;
}
