import { type ChildProcess, spawn } from "node:child_process";
import { closeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isMainThread } from "node:worker_threads";
import { Bus, BusError } from "@errand/bus";
import { findNatsServer } from "@errand/launcher";
import { fetchWith, networkOf } from "@errand/network";
import { BUILD, bundleArgs } from "./build.ts";
import { askStack, type Status } from "./control.ts";
import { Disk } from "./disk.ts";
import { wantsSync } from "./durability.ts";
import type { Home } from "./home.ts";
import { stopOrphanedNats } from "./nats.ts";
import { openLog } from "./supervised.ts";

const POLL_MS = 25;
const START_WAIT_MS = 90_000;
const HOLD_TIMEOUT_MS = 3000;
const DOWN_TIMEOUT_MS = 5000;

/** The stack gets these and no more. Keys, proxies and certificates come with each command, and not by the environment. */
const INHERITED =
  /^(PATH|HOME|TMPDIR|TZ|LANG|NODE_COMPILE_CACHE|SSL_CERT_DIR|ERRAND_(BUILD|JOURNAL_STREAMS|LOG_LEVEL|PYTHON|SYNC))$/;

/**
 * Only the thread that started a process can collect its exit status, and the library's thread may end before the
 * supervisor does. To leave no zombie, a thread starts the supervisor under a shell, and kills the shell once the stack
 * is up. The system then adopts the supervisor.
 */
const SHELL = "/bin/sh";
const SHELL_ARGS = ["-c", '"$@" & wait $!', "sh", process.execPath];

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
      const status = await askStack(bus, { verb: "hold" }, HOLD_TIMEOUT_MS).catch(() => sleep(POLL_MS));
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
export async function ensureStack(home: Home, env: NodeJS.ProcessEnv, carryOn: boolean): Promise<Attachment> {
  home.create("stack", "bus", "logs");
  let supervisor: ChildProcess | undefined;
  for (; ; await sleep(POLL_MS)) {
    const attachment = await attach(home);
    if (attachment && supervisor?.spawnfile === SHELL) supervisor.kill("SIGKILL");
    if (attachment) return attachment;
    if (supervisor?.exitCode || supervisor?.signalCode) {
      throw new BusError(`The stack could not start. ${whyOrWhere(home, "stack.log")}`);
    }
    // A supervisor that exited with 0 found the lock taken, by a stack that has since gone.
    if (supervisor?.exitCode !== null) supervisor = await spawnSupervisor(home, env, carryOn);
  }
}

/** On a full disk the logs say nothing. */
const whyOrWhere = (home: Home, log = ""): string => new Disk(home).problem ?? `See ${home.file("logs", log)}.`;

async function spawnSupervisor(home: Home, callers: NodeJS.ProcessEnv, carryOn: boolean): Promise<ChildProcess> {
  // A mistake in the variable is reported here, and not in the supervisor's log.
  wantsSync(callers);
  const args = bundleArgs(
    "supervisor",
    home.path,
    await findNatsServer(fetchWith(networkOf(callers))),
    ...(carryOn ? ["carry-on"] : []),
  );
  const env = Object.fromEntries(
    Object.entries({ ...callers, ERRAND_BUILD: BUILD }).filter(([name]) => INHERITED.test(name)),
  );
  const log = openLog(home, "stack");
  const [program, before] = isMainThread ? [process.execPath, []] : [SHELL, SHELL_ARGS];
  const child = spawn(program, [...before, ...args], {
    cwd: home.path,
    env,
    detached: true,
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  child.unref();
  return child;
}

/**
 * Stops the home's stack. Runs under way are stopped, and can be resumed.
 * @returns whether a stack was running
 */
export async function stopStack(home: Home): Promise<boolean> {
  const running = await attach(home);
  if (running) await askStack(running.bus, { verb: "down" }, DOWN_TIMEOUT_MS).finally(() => running.bus.close());
  // Another command may start a new stack meanwhile, and that stack is left alone.
  while (home.isSupervised && home.natsState()?.pid === running?.status.processes[0]?.pid) await sleep(POLL_MS);
  const lock = home.hasBus && home.lock(0);
  if (lock) await stopOrphanedNats(home).finally(() => lock.close());
  return running !== undefined;
}
