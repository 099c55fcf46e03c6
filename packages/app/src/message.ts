import { randomUUID } from "node:crypto";
import { askGuard } from "@errand/bus";
import type { RunHandle } from "./run.ts";
import type { Session } from "./session.ts";

/**
 * Sends a person's message to a run's parent, which reads it at its next step. A run that is not running stays so.
 * @param sender `key` makes the message safe to repeat
 */
export async function messageRun(
  { app, bus }: Session,
  run: RunHandle,
  text: string,
  { by = app.person, key = randomUUID() }: { by?: string; key?: string } = {},
): Promise<void> {
  await askGuard(bus, run.id, "tell", { text, by, ticket: key });
}
