import { randomUUID } from "node:crypto";
import { type Bus, unseal } from "@errand/bus";
import { Beat, digest, SUBJECTS } from "@errand/protocol";

/** Five of the patrol's rounds, each of which sends a beat. */
const SILENCE_MS = 1000;

/**
 * The guards on the bus, as this one knows them from their beats. Each run goes to one of them by a hash, so that they
 * seldom conflict. While they disagree, the journal's sequence check still keeps them right.
 */
export class Peers {
  readonly id = randomUUID().slice(0, 8);
  /** Rises whenever runs may have changed hands. */
  generation = 0;
  private readonly bus: Bus;
  private readonly startedAt = Date.now();
  private readonly heard = new Map<string, { beat: Beat; at: number }>();

  constructor(bus: Bus, onBeat: (beat: Beat) => void, onError: (error: unknown) => void) {
    this.bus = bus;
    bus.nats.subscribe(SUBJECTS.guards, {
      callback: (error, message) => {
        if (error) return onError(error);
        unseal(bus, Beat, message).then((beat) => this.hear(beat) && onBeat(beat), onError);
      },
    });
  }

  /** The others' latest. */
  get beats(): Beat[] {
    return Array.from(this.heard.values(), ({ beat }) => beat);
  }

  /** Rendezvous hashing: a guard that comes or goes moves only its own share. */
  ownerOf(run: string): string {
    if (this.heard.size === 0) return this.id;
    const score = (guard: string): string => digest(`${guard} ${run}`);
    return this.heard.keys().reduce((best, guard) => (score(guard) > score(best) ? guard : best), this.id);
  }

  /** Whether another guard is alive, or this one has not been listening long enough to know. */
  mayBeThere(guard: string): boolean {
    const isDeaf = !this.bus.isConnected || Date.now() - Math.max(this.startedAt, this.bus.reconnectedAt) < SILENCE_MS;
    return guard !== this.id && (isDeaf || this.heard.has(guard));
  }

  beat(news: Omit<Beat, "guard">): void {
    this.bus.nats.publish(SUBJECTS.guards, JSON.stringify({ guard: this.id, ...news } satisfies Beat));
    for (const [guard, { at }] of this.heard) if (Date.now() - at > SILENCE_MS) this.forget(guard);
  }

  /** @returns whether it is another guard's */
  private hear(beat: Beat): boolean {
    if (beat.guard === this.id) return false;
    if (!this.heard.has(beat.guard)) this.generation++;
    this.heard.set(beat.guard, { beat, at: Date.now() });
    if (beat.leaving) this.forget(beat.guard);
    return true;
  }

  private forget(guard: string): void {
    this.heard.delete(guard);
    this.generation++;
  }
}
