import { Child, type Program } from "./child.ts";
import { CHILD_IDLE_MS, CHILDREN_MAX, CHILDREN_PER_MODULE_MAX, CHILDREN_STARTING_MAX, START_MS } from "./limits.ts";
import { CANCELLED, CLOSING, type Offer } from "./source.ts";

/** Warm processes, each with one call at a time, so that a call can be ended alone. */
export class Children {
  readonly #all = new Set<Child>();
  readonly #starting = new Set<Child>();
  /** The idle children, with the timers that end them. The longest idle comes first. */
  readonly #idle = new Map<Child, NodeJS.Timeout>();
  readonly #waiting = new Set<() => void>();
  readonly #offers = new WeakMap<Program, Offer[]>();
  #closed = false;

  async offers(program: Program): Promise<Offer[]> {
    if (!this.#offers.has(program)) this.release(await this.take(program, START_MS));
    return this.#offers.get(program) ?? [];
  }

  /**
   * Gives a process with the module loaded, which the caller must release. Throws if no process is free within
   * `waitMs`, or if the module does not load.
   */
  async take(program: Program, waitMs: number, signal?: AbortSignal): Promise<Child> {
    const until = performance.now() + waitMs;
    const its = (children: Iterable<Child>): Child[] => [...children].filter((child) => child.program === program);
    for (;;) {
      if (this.#closed) throw new Error(CLOSING);
      if (signal?.aborted) throw new Error(CANCELLED);
      const warm = its(this.#idle.keys()).at(-1);
      if (warm) return this.#wake(warm);
      if (its(this.#all).length < CHILDREN_PER_MODULE_MAX && its(this.#starting).length < CHILDREN_STARTING_MAX) {
        const [spare] = this.#idle.keys();
        if (spare && this.#all.size >= CHILDREN_MAX) this.#end(spare);
        if (this.#all.size < CHILDREN_MAX) return this.#start(program);
      }
      if (performance.now() >= until) throw new Error("every process for it stayed busy with other calls");
      await this.#change(until - performance.now(), signal);
    }
  }

  release(child: Child): void {
    if (child.usable && this.#all.has(child)) {
      this.#idle.set(child, setTimeout(() => this.#end(child), CHILD_IDLE_MS).unref());
      this.#announce();
    } else this.#end(child);
  }

  async close(): Promise<void> {
    this.#closed = true;
    const children = [...this.#all];
    for (const child of children) this.#end(child);
    await Promise.all(children.map((child) => child.process.ended));
  }

  async #start(program: Program): Promise<Child> {
    const child = new Child(program);
    this.#all.add(child);
    this.#starting.add(child);
    void child.process.ended.then(() => this.#end(child));
    const { code, file, source } = program;
    const reply = await child.ask("load", { code, file, source }, { ms: START_MS });
    this.#starting.delete(child);
    this.#announce();
    if ("value" in reply) {
      this.#offers.set(program, reply.value);
      return child;
    }
    this.#end(child);
    throw new Error(
      `its module did not load: ${"error" in reply ? reply.error : reply.cutOff + child.process.lastOutput}`,
    );
  }

  #wake(child: Child): Child {
    clearTimeout(this.#idle.get(child));
    this.#idle.delete(child);
    return child;
  }

  #end(child: Child): void {
    this.#all.delete(this.#wake(child));
    void child.process.stop();
    this.#announce();
  }

  #change(ms: number, signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve) => {
      const look = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", look);
        this.#waiting.delete(look);
        resolve();
      };
      const timer = setTimeout(look, ms);
      signal?.addEventListener("abort", look);
      this.#waiting.add(look);
    });
  }

  #announce(): void {
    for (const look of this.#waiting) look();
  }
}
