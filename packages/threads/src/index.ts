import { once } from "node:events";
import { MessageChannel, type MessagePort, parentPort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { builtFile, messageOf } from "@errand/protocol";

export interface ThreadOptions {
  heapMb: number;
  /** The room for new objects, in addition to the heap. By default V8 takes up to 192 MB. */
  youngMb?: number;
  /** The thread ends after this long without a call. By default it stays. */
  idleMs?: number;
  /** The program's `workerData`. */
  data?: unknown;
}

type Answer<Value> = { value: Value } | { threw: string };
/** Why a call has no answer. Each of these ends the thread, and with it every other call in flight there. */
type Ending = { crashed: string } | { ended: "timeout" | "exit" };
export type ThreadResult<Value> = Answer<Value> | Ending;

/** A thread's program may call back to its caller while it works on a call. */
type Callback = (input: never) => Promise<unknown>;
type Request = { input: never; port: MessagePort; isLast?: boolean };

/** A worker thread that runs one of errand's bundles. Code that hangs there can be ended, unlike on the main thread. */
export class Thread {
  alive = true;
  readonly #worker: Worker;
  readonly #idleMs: number | undefined;
  readonly #ready = Promise.withResolvers<void>();
  readonly #calls = new Set<(ending: Ending) => void>();
  #idle: NodeJS.Timeout | undefined;

  /** @param bundle its program must call `serveCalls` */
  constructor(bundle: string, { heapMb, youngMb, idleMs, data }: ThreadOptions) {
    this.#idleMs = idleMs;
    this.#worker = new Worker(builtFile(bundle), {
      execArgv: [],
      workerData: data,
      resourceLimits: { maxOldGenerationSizeMb: heapMb, maxYoungGenerationSizeMb: youngMb },
    });
    this.#worker.on("error", (error) => this.end({ crashed: messageOf(error) })).on("exit", () => this.end());
    this.#worker.once("message", () => {
      // From here on, only a call in flight keeps the process alive.
      this.#worker.unref();
      this.#ready.resolve();
    });
  }

  /** The deadline counts neither the loading of the thread's program nor any wait for `callback`, which must not reject. */
  call<Value>(input: unknown, deadlineMs: number, callback?: Callback): Promise<ThreadResult<Value>> {
    return this.#call(input, deadlineMs, false, callback);
  }

  /** The thread ends with this call, and the answer is read only then, so a large answer finds the thread's memory free. */
  callLast<Value>(input: unknown, deadlineMs: number): Promise<ThreadResult<Value>> {
    return this.#call(input, deadlineMs, true);
  }

  async #call<Value>(
    input: unknown,
    deadlineMs: number,
    isLast: boolean,
    callback?: Callback,
  ): Promise<ThreadResult<Value>> {
    if (!this.alive) return { ended: "exit" };
    const { promise, resolve } = Promise.withResolvers<ThreadResult<Value>>();
    const { port1: port, port2: theirs } = new MessageChannel();
    let deadline: NodeJS.Timeout | undefined;
    let callbacks = 0;
    const receive = async (message: Answer<Value> | Request): Promise<void> => {
      if (!("port" in message)) return resolve(message);
      callbacks++;
      const value = await callback?.(message.input);
      callbacks--;
      if (this.#calls.has(resolve)) deadline?.refresh();
      message.port.postMessage(value);
    };
    if (!isLast) port.on("message", receive);
    clearTimeout(this.#idle);
    this.#calls.add(resolve);
    try {
      await Promise.race([this.#ready.promise, promise]);
      this.#worker.postMessage({ input, port: theirs, isLast }, [theirs]);
      deadline = setTimeout(() => callbacks === 0 && this.end({ ended: "timeout" }), deadlineMs);
      const result = await promise;
      return (isLast && receiveMessageOnPort(port)?.message) || result;
    } finally {
      clearTimeout(deadline);
      port.close();
      this.#calls.delete(resolve);
      if (this.#calls.size === 0 && this.#idleMs) this.#idle = setTimeout(() => this.end(), this.#idleMs).unref();
    }
  }

  async end(ending: Ending = { ended: "exit" }): Promise<void> {
    this.alive = false;
    for (const settle of this.#calls) settle(ending);
    await this.#worker.terminate();
  }
}

/** Makes this thread answer its `Thread`'s calls. */
export function serveCalls(handle: (input: never, callBack: (input: unknown) => Promise<unknown>) => unknown): void {
  parentPort?.on("message", async ({ input, port, isLast }: Request) => {
    async function callBack(input: unknown): Promise<unknown> {
      const { port1: mine, port2: theirs } = new MessageChannel();
      port.postMessage({ input, port: theirs }, [theirs]);
      const [value] = await once(mine, "message");
      mine.close();
      return value;
    }
    try {
      port.postMessage({ value: await handle(input, callBack) });
    } catch (error) {
      port.postMessage({ threw: messageOf(error) });
    }
    if (isLast) process.exit();
  });
  parentPort?.postMessage("ready");
}
