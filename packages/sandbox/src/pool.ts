import { messageOf } from "@errand/protocol";
import { Child } from "./child.ts";
import { type Command, confined } from "./command.ts";
import { CHILDREN_MAX, IDLE_MS } from "./limits.ts";

export type Confinement = { bubblewrap: true } | { bubblewrap: false; why: string };

/**
 * Lends out children, first come, first served. While callers wait, the pool starts one child at a time. A burst of
 * short jobs then shares a few children, and a stuck job delays the next job by only one start.
 */
export class Pool {
  /** Settled by the first child that starts. A pool that has had bubblewrap never goes without it. */
  confinement: Confinement | undefined;
  readonly #command: () => Command;
  readonly #children = new Set<Child>();
  readonly #idle = new Map<Child, NodeJS.Timeout>();
  readonly #waiters = new Set<PromiseWithResolvers<Child>>();
  #starting = false;
  #closed = false;

  /** `command` gives the way to start a child without bubblewrap. */
  constructor(command: () => Command) {
    this.#command = command;
  }

  async acquire(signal: AbortSignal): Promise<Child> {
    signal.throwIfAborted();
    const waiter = Promise.withResolvers<Child>();
    const leave = (): void => {
      this.#waiters.delete(waiter);
      waiter.reject(signal.reason);
    };
    signal.addEventListener("abort", leave);
    this.#waiters.add(waiter);
    this.#serve();
    return waiter.promise.finally(() => signal.removeEventListener("abort", leave));
  }

  release(child: Child): void {
    child.listener = undefined;
    if (child.alive) this.#idle.set(child, setTimeout(() => child.kill(), IDLE_MS).unref());
    this.#serve();
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const child of this.#children) child.kill();
    await Promise.all(Array.from(this.#children, (child) => child.ended));
  }

  #serve(): void {
    for (const waiter of this.#waiters) {
      // Take the child that was used last, so that the others can reach their idle time and end.
      const child = [...this.#idle.keys()].findLast(({ alive }) => alive);
      if (!child) return void this.#grow();
      this.#unpark(child);
      this.#waiters.delete(waiter);
      waiter.resolve(child);
    }
  }

  #unpark(child: Child): void {
    clearTimeout(this.#idle.get(child));
    this.#idle.delete(child);
  }

  async #grow(): Promise<void> {
    if (this.#starting || this.#closed || this.#children.size >= CHILDREN_MAX) return;
    this.#starting = true;
    try {
      const child = await this.#start();
      this.#starting = false;
      this.release(child);
    } catch (cause) {
      this.#starting = false;
      // If a child is still at work, the waiting callers can have that child later.
      if ([...this.#children].some(({ alive }) => alive)) return;
      const error = new Error(`The sandbox could not start (${messageOf(cause)}). Run \`errand doctor\`.`, { cause });
      for (const waiter of this.#waiters) waiter.reject(error);
      this.#waiters.clear();
    }
  }

  async #start(): Promise<Child> {
    const bare = this.#command();
    if (this.confinement) return this.#spawn(this.confinement.bubblewrap ? confined(bare) : bare);
    // The only probe of bubblewrap that proves anything is to start the real child in it.
    try {
      const child = await this.#spawn(confined(bare));
      this.confinement = { bubblewrap: true };
      return child;
    } catch (error) {
      const child = await this.#spawn(bare);
      this.confinement = { bubblewrap: false, why: messageOf(error) };
      return child;
    }
  }

  async #spawn(command: Command): Promise<Child> {
    if (this.#closed) throw new Error("it is closed");
    const child = new Child(command);
    this.#children.add(child);
    void child.ended.then(() => this.#children.delete(child));
    await child.ready();
    void child.ended.then(() => {
      this.#unpark(child);
      this.#serve();
    });
    return child;
  }
}
