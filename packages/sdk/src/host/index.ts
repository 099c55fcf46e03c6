import { once } from "node:events";
import type { App } from "@errand/app";
import { openJudge } from "@errand/app/load";
import { SharedSession } from "@errand/app/shared-session";
import { SetupError } from "@errand/launcher";
import { isLongNumber, messageOf, UsageError } from "@errand/protocol";
import type * as Wire from "../calls.ts";
import { readJsonLines } from "../lines.js";
import { callsOn } from "./calls.ts";

/** The program's own JSON.parse would round a long number, and it would then approve a call that it had not seen. */
const spellOut = (_: string, value: unknown): unknown => (isLongNumber(value) ? JSON.stringify(value) : value);

/** Serves `errand library`, which `connect()` starts. It answers calls until stdin ends. */
export async function serveLibrary(app: App): Promise<void> {
  await using judge = openJudge();
  const calls = callsOn(new SharedSession(app), judge);

  async function answer({ id, name, args }: Wire.Call): Promise<Wire.Reply> {
    try {
      return { id, value: (await calls[name](args as never)) ?? null };
    } catch (error) {
      const isUsage = error instanceof UsageError || error instanceof SetupError;
      return { id, error: { message: messageOf(error), isUsage } };
    }
  }

  readJsonLines(process.stdin, async (call: Wire.Call) =>
    process.stdout.write(`${JSON.stringify(await answer(call), spellOut)}\n`),
  );
  await once(process.stdin, "end");
}
