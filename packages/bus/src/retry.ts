import { setTimeout as sleep } from "node:timers/promises";

export interface RetryPolicy {
  /** Whether to try again after this error. If not, the error is thrown. */
  when(error: unknown, elapsedMs: number): boolean;
  pauseMs(tries: number): number;
  signal?: AbortSignal;
}

/** Repeats `act` until it succeeds. `tries` is the number of earlier tries. */
export async function retry<T>(
  act: (tries: number) => Promise<T> | T,
  { when, pauseMs, signal }: RetryPolicy,
): Promise<T> {
  const began = Date.now();
  for (let tries = 0; ; tries++) {
    try {
      return await act(tries);
    } catch (error) {
      if (!when(error, Date.now() - began)) throw error;
      await sleep(pauseMs(tries), undefined, { signal });
    }
  }
}
