import { loadBuffer } from "./bytes.ts";
import { finish } from "./finish.ts";
import { write } from "./output.ts";

type Callback = (...args: unknown[]) => void;

const startedAt = Date.now();
const exitListeners: Callback[] = [];

export const performance = { now: (): number => Date.now() - startedAt };

export function queueMicrotask(callback: Callback, ...args: unknown[]): void {
  void Promise.resolve().then(() => callback(...args));
}

/** Ends a script that did not throw. */
export function exit(): void {
  for (const listener of exitListeners.splice(0)) listener(process.exitCode ?? 0);
  finish({
    error: Number(process.exitCode ?? 0) === 0 ? undefined : `The script exited with code ${process.exitCode}.`,
  });
}

/** An uncaught error ends the run and is reported, whoever listens for it. */
function on(event: string, listener: Callback): unknown {
  if (event === "exit") exitListeners.push(listener);
  return process;
}

const stream = {
  isTTY: false,
  write(data: string | Uint8Array, ...rest: unknown[]): boolean {
    write(typeof data === "string" ? data : loadBuffer().from(data).toString());
    const callback = rest.at(-1);
    if (typeof callback === "function") queueMicrotask(() => callback());
    return true;
  },
};

export const process = {
  argv: ["node"],
  env: {},
  platform: "linux",
  versions: {},
  exitCode: undefined as number | undefined,
  stdout: stream,
  stderr: stream,
  cwd: (): string => "/",
  uptime: (): number => performance.now() / 1000,
  nextTick: queueMicrotask,
  on,
  once: on,
  exit(code?: number): never {
    process.exitCode = code ?? process.exitCode;
    exit();
    // A throw could be caught, so this spins until the host disposes of the isolate.
    for (;;);
  },
};
