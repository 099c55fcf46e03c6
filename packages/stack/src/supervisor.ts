// One detached process a home: it runs NATS and the services, restarts what dies, and leaves when it is idle.
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { askGuard, type Bus, Catalog, type Process, parse } from "@errand/bus";
import { messageOf } from "@errand/protocol";
import pLimit from "p-limit";
import { BUILD } from "./build.ts";
import { noNeeds, STACK_REQUESTS, StackRequest, type Status, TAKEN_DOWN } from "./control.ts";
import { Drivers } from "./drivers.ts";
import { Gateway } from "./gateway.ts";
import { Home, writeWhole } from "./home.ts";
import { startNats } from "./nats.ts";
import { ProcessGroup } from "./process-group.ts";
import { mirrorPaused } from "./snapshot.ts";
import type { SupervisedProcess } from "./supervised.ts";
import { Variables } from "./variables.ts";
import { watchDisk, watchNats } from "./watchdog.ts";

const IDLE_MS = 15_000;
const TICK_MS = 250;
const LOCK_WAIT_MS = 200;
const READY_WAIT_MS = 60_000;
const INTERRUPT_WAIT_MS = 5000;

async function supervise(home: Home, bus: Bus, nats: SupervisedProcess, carryOn: boolean): Promise<void> {
  const services = new ProcessGroup(home, carryOn ? "resume" : "stop");
  const drivers = new Drivers(home);
  const gateway = new Gateway(home);
  const variables = new Variables();
  const lookAtDisk = watchDisk(home, nats);
  const inTurn = pLimit(1);
  let [lastHeard, staying, leaving] = [Date.now(), false, false];
  const leave = (): void => {
    leaving = true;
  };
  process.on("SIGTERM", leave).on("SIGINT", leave);

  async function handle(request: StackRequest): Promise<Status | { refusal: string }> {
    if (leaving) throw new Error("The stack is shutting down.");
    lastHeard = Date.now();
    // The command may just have made room. If NATS must restart for that, it does so before the command uses it.
    lookAtDisk();
    if (request.verb === "down") {
      leave();
      home.noteTakenDown(process.pid);
    }
    if (request.verb === "drive") drivers.start(request);
    // The supervisor pauses NATS, since a command that was killed meanwhile would leave it paused.
    if (request.verb === "snapshot")
      await inTurn(() => mirrorPaused(nats.child, home.file("bus"), request.folder, request.since));
    const refusal = "needs" in request && (await variables.admit(bus, request.needs, request.verb === "up"));
    if (refusal) return { refusal };
    if (request.verb === "up") [staying, services.workersEach] = [true, request.workers ?? services.workersEach];
    if ("needs" in request) {
      services.provide(request.needs, variables.network);
      await services.ready(READY_WAIT_MS);
    }
    const obstacle = request.verb === "up" && (await gateway.set(request.gateway));
    if (obstacle) return { refusal: obstacle };
    const server = { service: "nats", pid: nats.child.pid ?? 0, host: hostname(), pool: null, metrics: null };
    const processes = [server, ...services.processes, ...gateway.processes, ...drivers.processes];
    return { pid: process.pid, processes, build: BUILD, variables: variables.known };
  }

  async function isIdle(): Promise<boolean> {
    const isQuiet = (): boolean => !staying && drivers.processes.length === 0 && Date.now() - lastHeard > IDLE_MS;
    if (!isQuiet()) return false;
    // If the bus does not answer, there may still be runs to go on with.
    if ((await new Catalog(bus).live().catch(() => undefined))?.length !== 0) lastHeard = Date.now();
    return isQuiet();
  }

  try {
    await services.ready(READY_WAIT_MS);
    // A run that the guard could not stop was saving its output, and needs a validator to finish. No run can spend
    // meanwhile.
    if (!carryOn && (await new Catalog(bus).live()).length > 0) services.provide(noNeeds());
    bus.nats.subscribe(STACK_REQUESTS, {
      callback(_, message) {
        Promise.resolve()
          .then(() => handle(parse(StackRequest, message.json())))
          .catch((error: unknown) => ({ error: messageOf(error) }))
          .then((response) => message.respond(JSON.stringify(response)))
          .catch(console.error);
      },
    });
    watchNats(home, nats, bus).catch(console.error);
    lastHeard = Date.now();
    const listTargets = targetLister(home);
    for (; !leaving && home.hasBus && !(await isIdle()); await sleep(TICK_MS))
      listTargets([...services.processes, ...gateway.processes]);
    listTargets([]);
    leave();
    // Drivers and the gateway go first, so that none starts another run.
    await Promise.all([drivers.stop(), gateway.set(undefined)]);
    const interrupted = interruptAll(bus).catch(console.error);
    await Promise.race([interrupted, sleep(INTERRUPT_WAIT_MS)]);
  } finally {
    await services.stop();
  }
}

/** Keeps a list of the services for Prometheus's `file_sd_configs`. */
function targetLister(home: Home): (processes: Process[]) => void {
  let written = "";
  return (processes) => {
    const groups = processes.flatMap(({ service, metrics }) =>
      metrics ? { targets: [new URL(metrics).host], labels: { service } } : [],
    );
    const text = JSON.stringify(groups);
    try {
      if (text !== written) writeWhole(home.file("prometheus-targets.json"), text, 0o644);
      written = text;
    } catch {
      // The disk may be full, and the stack matters more. The next tick tries again.
    }
  };
}

async function interruptAll(bus: Bus): Promise<void> {
  const runs = await new Catalog(bus).live();
  // A crash may have left a run on the live list with no journal, so a failure here is ignored.
  await Promise.allSettled(runs.map((run) => askGuard(bus, run, "interrupt", { detail: TAKEN_DOWN })));
}

// A log that cannot be written is no reason to stop.
process.stderr.on("error", () => {});

const [path = "", natsServer = "nats-server", mode] = process.argv.slice(2);
const home = new Home(path);
const lock = home.lock(LOCK_WAIT_MS);
if (lock) {
  const { nats, bus } = await startNats(home, natsServer);
  try {
    await supervise(home, bus, nats, mode === "carry-on");
  } finally {
    await bus.close();
    await nats.stop();
    lock.close();
  }
}
process.exit();
