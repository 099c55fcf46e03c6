/**
 * Under an old Node, the launcher is a separate process that passes signals on. A terminal signals both processes, so one
 * press arrives twice.
 */
const SAME_PRESS_MS = 500;
const EXIT_ON_SECOND_PRESS = 130;

/** Calls `stop`, with a sentence that says why, at Ctrl-C, SIGTERM or a closed terminal. A second Ctrl-C exits. */
export function onInterruption(stop: (detail: string) => void): Disposable {
  let firstAt: number | undefined;
  function onSignal(signal: string): void {
    if (firstAt !== undefined && Date.now() - firstAt > SAME_PRESS_MS) process.exit(EXIT_ON_SECOND_PRESS);
    if (firstAt !== undefined) return;
    firstAt = Date.now();
    stop(`It was interrupted by ${signal === "SIGINT" ? "Ctrl-C" : signal}. Its work is kept.`);
  }
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal).on("SIGHUP", onSignal);
  return {
    [Symbol.dispose]: () => void process.off("SIGINT", onSignal).off("SIGTERM", onSignal).off("SIGHUP", onSignal),
  };
}
