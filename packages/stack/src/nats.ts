import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Bus } from "@errand/bus";
import { ROLES } from "@errand/protocol";
import { canSync, natsVersion, SYNC_ALWAYS, wantsSync } from "./durability.ts";
import { type Home, writeWhole } from "./home.ts";
import { openLog, SupervisedProcess } from "./supervised.ts";
import { writeUsers } from "./users.ts";

const POLL_MS = 20;
const PORTS_TRIED_MAX = 3;
const STOP_WAIT_MS = 5000;

/** Starts the home's NATS on loopback, on the port that it last had if that is free, and connects as the supervisor. */
export async function startNats(home: Home, binary: string): Promise<{ nats: SupervisedProcess; bus: Bus }> {
  await stopOrphanedNats(home);
  const log = openLog(home, "nats");
  const config = natsConfigPath(home);
  writeUsers(home.file("stack"), [...ROLES, "supervisor"]);
  const sync = wantsSync(process.env) && canSync(natsVersion(binary)) ? `, ${SYNC_ALWAYS}` : "";
  // By default the store's limit is a share of the disk that is free at the start, which a restart would lower.
  writeWhole(config, `include "users.conf"\njetstream { max_file_store: 1000T${sync} }\n`);
  for (let tries = 0; tries < PORTS_TRIED_MAX; tries++) {
    const port = await freePort(tries === 0 ? home.natsState()?.port : 0);
    const nats = new SupervisedProcess("nats", () => {
      const args = ["-c", config, "-a", "127.0.0.1", "-p", `${port}`, "-js", "-sd", home.file("bus")];
      const child = spawn(binary, args, { stdio: ["ignore", log, log] });
      return child.once("spawn", () => note(home, port, child.pid ?? 0));
    });
    const address = { url: `nats://127.0.0.1:${port}`, creds: home.credentials("supervisor") };
    for (const { child } = nats; child.pid && child.exitCode === null && !child.signalCode; await sleep(POLL_MS)) {
      const bus = await Bus.connect(address, "client").catch(() => undefined);
      if (bus) return { nats, bus };
    }
    // Somebody may have taken the port in the meantime.
    await nats.stop();
  }
  throw new Error(`${binary} does not start. See ${home.file("logs", "nats.log")}.`);
}

function note(home: Home, port: number, pid: number): void {
  try {
    home.saveNatsState({ port, pid });
  } catch (error) {
    // The disk is full. NATS keeps its port across a restart, so commands still find it.
    console.error(error);
  }
}

/** A supervisor that is killed leaves its NATS behind, and two must never share a store. Call it under the lock. */
export async function stopOrphanedNats(home: Home): Promise<void> {
  const pid = home.natsState()?.pid;
  if (!pid) return;
  const deadline = Date.now() + STOP_WAIT_MS;
  // The pid may be another program's by now.
  for (let signalled = false; commandLine(pid).includes(natsConfigPath(home)); signalled = true) {
    if (!signalled || Date.now() > deadline) signal(pid, signalled ? "SIGKILL" : "SIGTERM");
    await sleep(POLL_MS);
  }
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

function commandLine(pid: number): string {
  if (process.platform !== "linux") return `${spawnSync("ps", ["-ww", "-o", "command=", "-p", `${pid}`]).stdout}`;
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8");
  } catch {
    return "";
  }
}

export const natsConfigPath = (home: Home): string => home.file("stack", "nats.conf");

async function freePort(wanted = 0): Promise<number> {
  const server = createServer().listen(wanted, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch (error) {
    if (wanted === 0) throw error;
    return freePort(0);
  }
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
