type Callback = (...args: unknown[]) => void;

const DELAY_MS_MAX = 2 ** 31 - 1;

/** The timers, in the order in which they are due. */
const queue: Timer[] = [];
/** The timers that keep the run going. */
const awaited = new Set<Timer>();
/** Timers set in one turn count from one moment, so their order does not depend on the machine's load. */
let turnStartedAt: number | undefined;

export class Timer {
  dueAt = 0;
  cleared = false;
  referenced = true;

  constructor(
    readonly fire: () => void,
    readonly delayMs: number,
    readonly repeats: boolean,
  ) {
    schedule(this);
  }

  unref(): this {
    this.referenced = false;
    awaited.delete(this);
    return this;
  }

  ref(): this {
    this.referenced = true;
    if (!this.cleared) awaited.add(this);
    return this;
  }
}

function schedule(timer: Timer): void {
  turnStartedAt ??= Date.now();
  timer.dueAt = turnStartedAt + timer.delayMs;
  queue.splice(queue.findLastIndex(({ dueAt }) => dueAt <= timer.dueAt) + 1, 0, timer);
  if (timer.referenced) awaited.add(timer);
}

function start(callback: Callback, delay: unknown, args: unknown[], repeats: boolean): Timer {
  if (typeof callback !== "function") throw new TypeError("A timer's callback must be a function.");
  const delayMs = Number(delay) > 0 && Number(delay) <= DELAY_MS_MAX ? Number(delay) : 0;
  return new Timer(() => callback(...args), delayMs, repeats);
}

function clear(timer: unknown): void {
  if (!(timer instanceof Timer)) return;
  timer.cleared = true;
  awaited.delete(timer);
}

/** Fires at most one timer. Gives the time to wait before the next turn, or undefined when nothing is left. */
export function turn(): number | undefined {
  turnStartedAt = undefined;
  while (queue[0]?.cleared) queue.shift();
  const timer = queue[0];
  if (!timer || awaited.size === 0) return undefined;
  const waitMs = timer.dueAt - Date.now();
  if (waitMs > 0) return waitMs;
  queue.shift();
  if (timer.repeats) schedule(timer);
  else clear(timer);
  timer.fire();
  return 0;
}

export const timers = {
  setTimeout: (callback: Callback, delay?: unknown, ...args: unknown[]): Timer => start(callback, delay, args, false),
  setInterval: (callback: Callback, delay?: unknown, ...args: unknown[]): Timer => start(callback, delay, args, true),
  setImmediate: (callback: Callback, ...args: unknown[]): Timer => start(callback, 0, args, false),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
};

export const timerPromises = {
  setTimeout: (delay?: unknown, value?: unknown): Promise<unknown> =>
    new Promise((resolve) => timers.setTimeout(resolve, delay, value)),
  setImmediate: (value?: unknown): Promise<unknown> => new Promise((resolve) => timers.setImmediate(resolve, value)),
};

export function clearTimers(): void {
  for (const timer of queue.splice(0)) clear(timer);
}
