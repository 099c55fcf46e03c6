import { Bus, BusError, readJournalLayout } from "@errand/bus";
import { messageOf } from "@errand/protocol";
import { BUILD } from "@errand/stack/build";
import { askStack, type Needs, type StackRequest, type Status } from "@errand/stack/control";
import { Disk } from "@errand/stack/disk";
import { ensureStack } from "@errand/stack/embedded";
import type { Home } from "@errand/stack/home";
import { journalStreamsIn } from "@errand/stack/stream-settings";
import type { App } from "./app.ts";

const HOLD_EVERY_MS = 1000;
const REQUEST_TIMEOUT_MS = 70_000;
/** The share of the disk's reserve that lets the stack start and read. The rest is kept for removing runs. */
const RESERVE_FOR_READING = 1 / 8;

/** A connection to the bus that ERRAND_URL names, or else to the home's stack, which the session keeps alive. */
export class Session implements AsyncDisposable {
  readonly bus: Bus;
  readonly app: App;
  /** Undefined on a remote bus. */
  readonly disk: Disk | undefined;
  /** Whether the bus is that of an embedded stack of this very build. */
  readonly hasOwnStack: boolean;
  private wasDiskFull = false;
  private lastRequest: StackRequest | undefined;
  /** The supervisor that has heard `lastRequest`. */
  private supervisorPid: number | undefined;
  private timer: NodeJS.Timeout | undefined;

  private constructor(app: App, bus: Bus, hasOwnStack: boolean) {
    this.hasOwnStack = hasOwnStack;
    this.bus = bus;
    this.app = app;
    bus.onDelay = app.warn;
    this.disk = app.remote ? undefined : new Disk(app.home);
    bus.diagnose = () => this.disk?.problem;
    if (!app.remote) this.holdSoon(app.home);
  }

  /** @param freesSpace whether the command may use all of a full disk's reserve */
  static async open(app: App, { carryOn = false, freesSpace = false } = {}): Promise<Session> {
    const { remote, home, env, warn } = app;
    if (remote) return new Session(app, await Bus.connect(remote, "client"), false);
    const streams = journalStreamsIn(env);
    const disk = new Disk(home);
    if (freesSpace && disk.problem) disk.releaseReserve(1);
    else if (disk.isExhausted) disk.releaseReserve(RESERVE_FOR_READING);
    const { bus, status } = await ensureStack(home, env, carryOn);
    if (status.build !== BUILD) warn("The running stack is of another build of errand. `errand down` ends it.");
    if (streams && streams !== (await readJournalLayout(bus)).streams)
      warn(`ERRAND_JOURNAL_STREAMS is ${streams}, which counts only when the stack starts. Run \`errand down\` first.`);
    return new Session(app, bus, status.build === BUILD);
  }

  /** A session on the connection of a service, whose `app` names that bus. */
  static on(app: App, bus: Bus): Session {
    return new Session(app, bus, false);
  }

  /** Has the embedded stack start what a run needs. On a remote bus, the operator starts the services. */
  async provide(needs: Needs | undefined): Promise<void> {
    const problem = this.disk?.problem;
    if (needs && problem) throw new BusError(problem);
    if (needs) await this.give({ verb: "provide", needs });
  }

  /** The session repeats its last such request to a stack that has started again. */
  async give(request: StackRequest): Promise<void> {
    if (this.app.remote) return;
    this.lastRequest = request;
    this.supervisorPid = (await this.ask(request)).pid;
  }

  ask(request: StackRequest): Promise<Status> {
    return this.bus.persist("reach the stack", () => askStack(this.bus, request, REQUEST_TIMEOUT_MS));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    clearTimeout(this.timer);
    await this.bus.close();
  }

  private holdSoon(home: Home): void {
    const hold = async (): Promise<void> => {
      if (this.lastRequest) this.warnOfFullDisk();
      if (home.wasTakenDown(this.supervisorPid)) [this.lastRequest, this.supervisorPid] = [undefined, undefined];
      if (!home.isSupervised && this.lastRequest) await this.revive(home);
      const status = await askStack(this.bus, { verb: "hold" }, HOLD_EVERY_MS).catch(() => undefined);
      // A new supervisor knows nothing of this session's keys and pools, whoever started it.
      if (status && this.lastRequest && this.supervisorPid && status.pid !== this.supervisorPid)
        await this.give(this.lastRequest);
      if (!this.bus.nats.isClosed()) this.holdSoon(home);
    };
    this.timer = setTimeout(() => hold().catch((error: unknown) => this.giveUp(error)), HOLD_EVERY_MS).unref();
  }

  /**
   * The supervisor has died while this session follows a run. A new supervisor takes the same port and goes on with the
   * run.
   */
  private async revive(home: Home): Promise<void> {
    if (!home.hasBus) throw new Error(`${home.path} is gone.`);
    const port = home.natsState()?.port;
    const { bus } = await ensureStack(home, this.app.env, true);
    await bus.close();
    if (home.natsState()?.port !== port) throw new Error("The stack has started again, on another port.");
  }

  private warnOfFullDisk(): void {
    const problem = this.disk?.problem;
    if (problem && !this.wasDiskFull) this.app.warn(problem);
    this.wasDiskFull = problem !== undefined;
  }

  private giveUp(error: unknown): Promise<void> {
    this.app.warn(messageOf(error));
    return this.bus.close();
  }
}
