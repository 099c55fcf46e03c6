import { setFlagsFromString } from "node:v8";
import { LARGE_JOB_BYTES, LARGE_JOBS_BYTES_MAX } from "./limits.ts";

/** By default V8 lets a heap grow to four times its live objects, and widens the room for new objects. */
const THRIFTY_HEAPS = "--heap-growing-percent=15 --semi-space-growth-factor=1";
const DEFAULT_HEAPS = "--heap-growing-percent=0 --semi-space-growth-factor=2";

/**
 * Bounds the memory of the jobs that run at once, by the size of their texts. Large jobs start in the order in which they
 * came, and small jobs never wait.
 */
export class Admission {
  readonly #waiting: { size: number; start: () => void }[] = [];
  #admitted = 0;

  async run<Value>(size: number, work: () => Promise<Value>): Promise<Value> {
    if (size < LARGE_JOB_BYTES) return work();
    await new Promise<void>((start) => {
      this.#waiting.push({ size, start });
      this.#admit();
    });
    setFlagsFromString(THRIFTY_HEAPS);
    try {
      return await work();
    } finally {
      this.#admitted -= size;
      if (this.#admitted === 0) setFlagsFromString(DEFAULT_HEAPS);
      this.#admit();
    }
  }

  #admit(): void {
    for (let [next] = this.#waiting; next; [next] = this.#waiting) {
      if (this.#admitted > 0 && this.#admitted + next.size > LARGE_JOBS_BYTES_MAX) return;
      this.#waiting.shift();
      this.#admitted += next.size;
      next.start();
    }
  }
}
