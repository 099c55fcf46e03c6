import type { Bus } from "@errand/bus";
import { inboxOf, type Response, splitItemId, UsageError } from "@errand/protocol";
import { provideFor } from "./needs.ts";
import { findRun, RunHandle } from "./run.ts";
import type { Session } from "./session.ts";

export type PersonResponse = Omit<Response, "by"> & { by?: string };

/**
 * Approves, denies or answers an inbox item. The item's run then goes on by itself.
 * @returns that run, as it was before the response
 */
export async function respond(session: Session, item: string, response: PersonResponse): Promise<RunHandle> {
  const { verb, text, by = session.app.person } = response;
  if (verb === "answer" && !text?.trim()) throw new UsageError(`The answer is blank. Give one, or deny ${item}.`);
  const run = await runAsking(session.bus, item);
  if (inboxOf(run.state).length > 0) await provideFor(session, run.state.plan);
  await run.respond(item, { verb, text, by });
  return run;
}

async function runAsking(bus: Bus, item: string): Promise<RunHandle> {
  const id = splitItemId(item)?.run;
  const run = id === undefined ? undefined : await RunHandle.open(bus, id);
  if (run) return run;
  const named = await findRun(bus, item);
  const waiting = named ? inboxOf(named.state).map(({ id }) => id) : [];
  const hint =
    waiting.length > 0
      ? `That is a run, which waits for ${waiting.join(", ")}.`
      : "`errand inbox` lists those that wait.";
  throw new UsageError(`The item ${item} does not exist. ${hint}`);
}
