/** An amount of time that is used up only while it runs. */
export class TimeBudget {
  readonly #onSpent: () => void;
  #leftMs: number;
  #since = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(ms: number, onSpent: () => void) {
    this.#leftMs = ms;
    this.#onSpent = onSpent;
  }

  run(): void {
    this.pause();
    this.#since = performance.now();
    // A timer restarted more often than it can fire would never fire.
    if (this.#leftMs <= 0) this.#onSpent();
    else this.#timer = setTimeout(this.#onSpent, this.#leftMs);
  }

  pause(): void {
    if (!this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#leftMs -= performance.now() - this.#since;
  }
}
