// The host answers the library's calls: it parses a call's arguments, calls `app`, and renders the answer as JSON.
import { once } from "node:events";
import type { App } from "@errand/app";
import { openJudge } from "@errand/app/load";
import { SharedSession } from "@errand/app/shared-session";
import { SetupError } from "@errand/launcher";
import { isLongNumber, messageOf, UsageError } from "@errand/protocol";
import type * as Wire from "../calls.ts";
import { readLines } from "../lines.js";
import { batchCalls } from "./batches.ts";
import { runCalls } from "./runs.ts";

/** The way between the host and the program. */
export interface Transport {
  /** Resolves when the program has no more to say. */
  listen(onLine: (line: string) => void): Promise<unknown>;
  send(line: string): void;
}

const STDIO: Transport = {
  listen(onLine) {
    readLines(process.stdin, onLine);
    return once(process.stdin, "end");
  },
  send: (line) => process.stdout.write(`${line}\n`),
};

/** A long number is sent as text. JSON.parse would round it, and the program would approve a call that it never saw. */
const spellOut = (_: string, value: unknown): unknown => (isLongNumber(value) ? JSON.stringify(value) : value);

/** Answers calls until the program closes the connection. */
export async function serveLibrary(app: App, transport = STDIO): Promise<void> {
  await using judge = openJudge();
  const shared = new SharedSession(app);
  const calls: Wire.Calls = { ...runCalls(shared, judge), ...batchCalls(shared, judge) };
  const open = new Map<number, AbortController>();
  const reply = (message: Wire.Reply): void => transport.send(JSON.stringify(message, spellOut));

  async function answer({ id, name, args }: Wire.Call): Promise<void> {
    const waiting = new AbortController();
    open.set(id, waiting);
    try {
      const value = await calls[name](args as never, { signal: waiting.signal, send: (part) => reply({ id, part }) });
      reply({ id, value: value ?? null });
    } catch (error) {
      const isUsage = error instanceof UsageError || error instanceof SetupError;
      reply({ id, error: { message: messageOf(error), isUsage } });
    } finally {
      open.delete(id);
    }
  }

  await transport.listen((line) => {
    const request: Wire.Request = JSON.parse(line);
    if ("abandon" in request) open.get(request.abandon)?.abort();
    else void answer(request);
  });
}
