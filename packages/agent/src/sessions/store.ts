import { CHILDREN_MAX, type Session } from "@errand/sandbox";
import pLimit from "p-limit";
import type { Cell } from "./cell.ts";

const IDLE_MS = 5 * 60_000;

/** A session as one process has it. It is only a cache, since the transcript has all that it takes to build another. */
export interface LiveSession {
  interpreter: Session;
  /** The hashes of the records of the cells that it has run to their end. */
  cells: string[];
  /** A cell that waits for its calls, while its agent is parked. */
  waiting?: Cell;
  /** The earlier cells could not be run again, and the model has not been told yet. */
  wasReset: boolean;
}

/** Where the user of a session finds it, and leaves it for the next. */
export interface Slot {
  session: LiveSession | undefined;
}

/** The code sessions of one process. Idle sessions end after a while, or when their room is needed. */
export class Sessions {
  readonly #most: number;
  readonly #idleMs: number;
  readonly #inTurn: ReturnType<typeof pLimit>;
  /** The least recently used come first. */
  readonly #idle = new Map<string, { session: LiveSession; timer: NodeJS.Timeout }>();
  #busy = 0;

  constructor({ most = CHILDREN_MAX, idleMs = IDLE_MS } = {}) {
    this.#most = most;
    this.#idleMs = idleMs;
    this.#inTurn = pLimit(most);
  }

  use<T>(id: string, work: (slot: Slot) => Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      const slot = { session: this.#take(id) };
      if (++this.#busy + this.#idle.size > this.#most) this.#evict();
      try {
        return await work(slot);
      } finally {
        this.#busy--;
        if (slot.session?.interpreter.alive) this.#keep(id, slot.session);
      }
    });
  }

  /** A session in the middle of a cell is sure to be needed again, so it goes last. */
  #evict(): void {
    const idle = [...this.#idle];
    const [id] = idle.find(([, { session }]) => !session.waiting) ?? idle[0] ?? [];
    if (id !== undefined) this.#end(id);
  }

  #keep(id: string, session: LiveSession): void {
    this.#end(id);
    this.#idle.set(id, { session, timer: setTimeout(() => this.#end(id), this.#idleMs).unref() });
  }

  #take(id: string): LiveSession | undefined {
    const { session, timer } = this.#idle.get(id) ?? {};
    clearTimeout(timer);
    this.#idle.delete(id);
    return session;
  }

  #end(id: string): void {
    this.#take(id)?.interpreter.close();
  }
}
