import { hostname, userInfo } from "node:os";
import { inboxOf, type Response, summarize, UsageError } from "@errand/protocol";
import { hasRuns, Session, whereNoRunsAre } from "../session.ts";
import { provideFor } from "../starting.ts";
import { commandsFor, renderItem } from "../view/inbox.ts";
import { paint, print, printJson } from "../view/terminal.ts";

interface Flags {
  json?: boolean;
  config?: string;
}

/** Who the journal says that a response came from. */
export const whoAmI = (): string => `${process.env.USER || userInfo().username}@${hostname()}`;

/** `errand inbox` */
export async function inbox({ json }: Flags): Promise<number> {
  await using session = hasRuns() ? await Session.open() : undefined;
  const items = (await session?.client.inbox()) ?? [];
  if (json) printJson(items);
  else
    print(
      items.map((item) => `${renderItem(item)}\n${paint("dim", commandsFor(item))}`).join("\n\n") ||
        `Nothing waits for you${whereNoRunsAre()}.`,
    );
  return 0;
}

/** `errand approve`, `deny` and `answer`. The run goes on by itself. */
export async function respond(
  id: string,
  verb: Response["verb"],
  text: string | undefined,
  flags: Flags,
): Promise<number> {
  if (verb === "answer" && !text?.trim())
    throw new UsageError(`The answer is blank. Give one, or use \`errand deny ${id}\`.`);
  if (!hasRuns())
    throw new UsageError(`The item ${id} is not here. Go to where its run was started, or set ERRAND_HOME.`);
  await using session = await Session.open();
  const asker = await session.client.askerOf(id);
  if (inboxOf(asker.state).length > 0) await provideFor(session, asker.state.plan, flags.config);
  await asker.respond(id, { verb, text, by: whoAmI() });

  await asker.refresh();
  const summary = summarize(asker.state, Date.now());
  const word = { approve: "Approved", deny: "Denied", answer: "Answered" }[verb];
  const next = summary.status === "stopped" ? "is stopped, until" : "goes on. To follow it:";
  if (flags.json) printJson(summary);
  else print(`${word}. Run ${asker.id} ${next} errand resume ${asker.id}`);
  return 0;
}
