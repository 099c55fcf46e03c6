import { once } from "node:events";
import { readJsonLines, type Wire } from "@errand/client";
import { SetupError } from "@errand/launcher";
import { isLongNumber, messageOf, UsageError } from "@errand/protocol";
import { callsOn } from "../library/calls.ts";
import { Runs } from "../library/runs.ts";
import { print } from "../view/terminal.ts";

/** The program's own JSON.parse would round a long number, and it would then approve a call that it had not seen. */
const spellOut = (_: string, value: unknown): unknown => (isLongNumber(value) ? JSON.stringify(value) : value);

/** `errand library`, which `connect()` starts. It answers calls until stdin ends. */
export async function library(): Promise<number> {
  await using runs = new Runs(undefined);
  const calls = callsOn(runs);

  async function answer({ id, name, args }: Wire.Call): Promise<Wire.Reply> {
    try {
      return { id, value: (await calls[name](args as never)) ?? null };
    } catch (error) {
      const isUsage = error instanceof UsageError || error instanceof SetupError;
      return { id, error: { message: messageOf(error), isUsage } };
    }
  }

  readJsonLines(process.stdin, async (call: Wire.Call) => print(JSON.stringify(await answer(call), spellOut)));
  await once(process.stdin, "end");
  return 0;
}
