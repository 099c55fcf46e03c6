import { type Bus, cpuTicksOf, type Pong, pingLeaseOwner, stateOfProcess } from "@errand/bus";

export const PING_EVERY_MS = 100;
/**
 * An owner is lost after this many pings in a row. Patience is counted in pings and not in time, so that a guard that
 * was itself held up blames nobody.
 */
const PINGS_MAX = { unanswered: 60, computing: 300, gone: 4, reconnecting: 20 };
const PING_TIMEOUT_MS = PINGS_MAX.unanswered * PING_EVERY_MS;
/** A guard vouches for an owner for this long after an answer. */
const VOUCH_MS = 1000;

/** Judges whether one lease owner is alive. Pings overlap, and any answer counts, however late. */
export class Liveness {
  private readonly bus: Bus;
  private readonly owner: string;
  private unanswered = 0;
  /** How many pings have found nobody there since the last answer. */
  private gone = 0;
  /** The owner's CPU time half-way through its present silence. */
  private ticks: number | undefined;
  private latest: { pong: Pong; at: number } | undefined;

  constructor(bus: Bus, owner: string) {
    this.bus = bus;
    this.owner = owner;
  }

  get isAnswering(): boolean {
    return this.gone === 0 && Date.now() - (this.latest?.at ?? 0) < VOUCH_MS;
  }

  get owesAnswer(): boolean {
    return this.unanswered > 0;
  }

  /** Why the owner counts as lost, if it does. */
  get loss(): "gone" | "silent" | undefined {
    if (this.gone > 0 && this.gone >= this.patience()) return "gone";
    if (this.unanswered <= PINGS_MAX.unanswered) return undefined;
    // On a machine that is short of CPU, one turn of a busy owner's event loop can take many seconds.
    const isComputing = (cpuTicksOf(this.latest?.pong.process) ?? 0) > (this.ticks ?? Infinity);
    return isComputing && this.unanswered <= PINGS_MAX.computing ? undefined : "silent";
  }

  /** @returns those of `leaseIds` that the owner has, or undefined if no answer came */
  async ping(leaseIds: string[]): Promise<Set<string> | undefined> {
    if (++this.unanswered === PINGS_MAX.unanswered / 2) this.ticks = cpuTicksOf(this.latest?.pong.process);
    const pong = await pingLeaseOwner(this.bus, this.owner, leaseIds, PING_TIMEOUT_MS);
    if (pong === "gone") this.gone++;
    if (typeof pong === "string") return undefined;
    this.excuse();
    this.latest = { pong, at: Date.now() };
    return new Set(pong.tickets);
  }

  excuse(): void {
    [this.unanswered, this.gone] = [0, 0];
  }

  /**
   * NATS reports a process that has died just as it reports one that is reconnecting. On this machine the operating
   * system tells them apart. An owner on another node of a cluster may be failing over, unseen by this guard.
   */
  private patience(): number {
    const { process, node } = this.latest?.pong ?? {};
    const { cluster, server_name } = this.bus.nats.info ?? {};
    const state = stateOfProcess(process);
    if (state === "ended") return 1;
    return state === "running" || (cluster && node !== server_name) ? PINGS_MAX.reconnecting : PINGS_MAX.gone;
  }
}
