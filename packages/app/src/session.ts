import { type Address, Bus, BusError } from "@errand/bus";
import { BatchHandle, Client, type RunHandle, shown } from "@errand/client";
import { messageOf, UsageError } from "@errand/protocol";
import { BUILD } from "./build.ts";
import { type Needs, type Order, order } from "./stack/control.ts";
import { Disk } from "./stack/disk.ts";
import { ensureStack } from "./stack/embedded.ts";
import { Home } from "./stack/home.ts";
import { inert, warn } from "./view/terminal.ts";

const HOLD_EVERY_MS = 1000;
const ORDER_TIMEOUT_MS = 70_000;
/** The share of the disk's reserve that lets the stack start and read. The rest is kept for removing runs. */
const RESERVE_FOR_READING = 1 / 8;

/** The bus that ERRAND_URL names, if it names one. */
export function remoteAddress(): Address | undefined {
  const { ERRAND_URL: url, ERRAND_CREDS: creds } = process.env;
  return url ? { url, creds: creds || undefined } : undefined;
}

/** One command's connection: to the bus that ERRAND_URL names, or else to the home's stack, which it keeps alive. */
export class Session implements AsyncDisposable {
  readonly bus: Bus;
  readonly client: Client;
  /** Undefined on a remote bus. */
  private readonly home: Home | undefined;
  readonly disk: Disk | undefined;
  private wasDiskFull = false;
  private standingOrder: Order | undefined;
  /** The supervisor that has heard it. */
  private orderedPid: number | undefined;
  private timer: NodeJS.Timeout | undefined;

  private constructor(bus: Bus, home?: Home) {
    this.bus = bus;
    bus.onDelay = warn;
    this.client = new Client(bus);
    this.home = home;
    this.disk = home && new Disk(home);
    bus.diagnose = () => this.disk?.problem;
    if (home) this.holdSoon(home);
  }

  /** @param freesSpace whether the command may use all of a full disk's reserve */
  static async open({ carryOn = false, freesSpace = false } = {}): Promise<Session> {
    const remote = remoteAddress();
    if (remote) return new Session(await Bus.connect(remote, "client"));
    const home = new Home();
    const disk = new Disk(home);
    if (freesSpace && disk.problem) disk.releaseReserve(1);
    else if (disk.isExhausted) disk.releaseReserve(RESERVE_FOR_READING);
    const { bus, status } = await ensureStack(home, carryOn);
    if (status.build !== BUILD) warn("The running stack is of another build of errand. `errand down` ends it.");
    return new Session(bus, home);
  }

  /** Like `open`, but it leaves no new home behind where there has never been a run. */
  static async openRun(id: string): Promise<{ session: Session; run: RunHandle } & AsyncDisposable> {
    if (!hasRuns()) {
      throw new UsageError(
        `There is no run ${id}: ${shown(new Home().path)} holds none. Go to where it was started, or set ERRAND_HOME.`,
      );
    }
    const session = await Session.open();
    try {
      return {
        session,
        run: await session.client.get(id),
        [Symbol.asyncDispose]: () => session[Symbol.asyncDispose](),
      };
    } catch (error) {
      await using _ = session;
      const batch = error instanceof UsageError && (await BatchHandle.find(session.bus, id));
      if (!batch) throw error;
      throw new UsageError(
        `${id} is a batch, and this command takes one of its runs. \`errand show ${batch.id}\` says where its results are, and with --json gives each run's id.`,
      );
    }
  }

  /** Has the embedded stack start what a run needs. A remote bus is its operator's to staff. */
  async provide(needs: Needs | undefined): Promise<void> {
    const problem = this.disk?.problem;
    if (needs && problem) throw new BusError(problem);
    if (needs) await this.give({ verb: "provide", needs });
  }

  async give(what: Order): Promise<void> {
    if (!this.home) return;
    this.standingOrder = what;
    this.orderedPid = (await this.bus.persist("reach the stack", () => order(this.bus, what, ORDER_TIMEOUT_MS))).pid;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    clearTimeout(this.timer);
    await this.bus.close();
  }

  private holdSoon(home: Home): void {
    const hold = async (): Promise<void> => {
      if (this.standingOrder) this.warnOfFullDisk();
      if (home.wasTakenDown(this.orderedPid)) [this.standingOrder, this.orderedPid] = [undefined, undefined];
      if (!home.isSupervised && this.standingOrder) await this.revive(home);
      const status = await order(this.bus, { verb: "hold" }, HOLD_EVERY_MS).catch(() => undefined);
      // Whoever started a new supervisor, it knows nothing of this command's keys and pools.
      if (status && this.standingOrder && this.orderedPid && status.pid !== this.orderedPid)
        await this.give(this.standingOrder);
      if (!this.bus.nats.isClosed()) this.holdSoon(home);
    };
    this.timer = setTimeout(() => hold().catch((error: unknown) => this.giveUp(error)), HOLD_EVERY_MS).unref();
  }

  /** The supervisor died under a command that is following a run. A new one takes the same port, and goes on with it. */
  private async revive(home: Home): Promise<void> {
    if (!home.hasBus) throw new Error(`${home.path} is gone.`);
    const port = home.natsState()?.port;
    const { bus } = await ensureStack(home, true);
    await bus.close();
    if (home.natsState()?.port !== port) throw new Error("The stack has started again, on another port.");
  }

  private warnOfFullDisk(): void {
    const problem = this.disk?.problem;
    if (problem && !this.wasDiskFull) warn(problem);
    this.wasDiskFull = problem !== undefined;
  }

  private giveUp(error: unknown): Promise<void> {
    warn(messageOf(error));
    return this.bus.close();
  }
}

export const hasRuns = (): boolean => remoteAddress() !== undefined || new Home().hasBus;

/** For an empty list, which more often than not means the wrong folder. */
export const whereNoRunsAre = (): string =>
  hasRuns() ? "" : ` (none was started with the home ${inert(shown(new Home().path))}; another folder has its own)`;
