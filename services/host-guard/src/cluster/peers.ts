import { randomUUID } from "node:crypto";
import { type Bus, decodeMessage } from "@errand/bus";
import { digest, Heartbeat, SUBJECTS } from "@errand/protocol";

/**
 * A guard that is silent for this long is taken for gone. That is five of the reconciler's rounds, each of which sends
 * a heartbeat.
 */
const SILENCE_MS = 1000;

/**
 * The guards on the bus, as this guard knows them from their heartbeats. A hash assigns each run to one guard, so that
 * guards seldom conflict. While the guards disagree, the journal's sequence check still keeps every run correct.
 */
export class Peers {
  readonly id = randomUUID().slice(0, 8);
  /** Rises whenever runs may have moved to another guard. */
  generation = 0;
  private readonly bus: Bus;
  private readonly startedAt = Date.now();
  private echoAt = 0;
  private readonly heard = new Map<string, { heartbeat: Heartbeat; at: number }>();

  constructor(bus: Bus, onHeartbeat: (heartbeat: Heartbeat) => void, onError: (error: unknown) => void) {
    this.bus = bus;
    bus.nats.subscribe(SUBJECTS.guards, {
      callback: (error, message) => {
        if (error) return onError(error);
        decodeMessage(bus, Heartbeat, message).then(
          (heartbeat) => this.hear(heartbeat) && onHeartbeat(heartbeat),
          onError,
        );
      },
    });
  }

  /** The latest heartbeat of each other guard. */
  get heartbeats(): Heartbeat[] {
    return Array.from(this.heard.values(), ({ heartbeat }) => heartbeat);
  }

  /** Whether this guard's own heartbeats come back in time. If not, another process's silence means nothing. */
  get hearsItself(): boolean {
    return Date.now() - this.echoAt < SILENCE_MS;
  }

  /** Rendezvous hashing: a guard that comes or goes moves only its own share. */
  ownerOf(run: string): string {
    if (this.heard.size === 0) return this.id;
    const score = (guard: string): string => digest(`${guard} ${run}`);
    return this.heard.keys().reduce((best, guard) => (score(guard) > score(best) ? guard : best), this.id);
  }

  /** Whether another guard is alive, or this guard has not been listening long enough to know. */
  mayBeThere(guard: string): boolean {
    const isDeaf = !this.bus.isConnected || Date.now() - Math.max(this.startedAt, this.bus.reconnectedAt) < SILENCE_MS;
    return guard !== this.id && (isDeaf || this.heard.has(guard));
  }

  send(news: Omit<Heartbeat, "guard">): void {
    this.bus.nats.publish(SUBJECTS.guards, JSON.stringify({ guard: this.id, ...news } satisfies Heartbeat));
    for (const [guard, { at }] of this.heard) if (Date.now() - at > SILENCE_MS) this.forget(guard);
  }

  /** @returns whether the heartbeat is another guard's */
  private hear(heartbeat: Heartbeat): boolean {
    if (heartbeat.guard === this.id) {
      this.echoAt = Date.now();
      return false;
    }
    if (!this.heard.has(heartbeat.guard)) this.generation++;
    this.heard.set(heartbeat.guard, { heartbeat, at: Date.now() });
    if (heartbeat.leaving) this.forget(heartbeat.guard);
    return true;
  }

  private forget(guard: string): void {
    this.heard.delete(guard);
    this.generation++;
  }
}
