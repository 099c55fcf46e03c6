import { type App, Session } from "@errand/app";
import { listInbox } from "@errand/app/list";
import { respond } from "@errand/app/respond";
import { type Response, UsageError } from "@errand/protocol";
import { whereNoRunsAre } from "../subject.ts";
import { commandsFor, renderItem } from "../view/inbox.ts";
import { type JsonFlag, paint, print, printJson } from "../view/terminal.ts";

/** `errand inbox` */
export async function inbox(app: App, { json }: JsonFlag): Promise<number> {
  await using session = app.hasRuns ? await Session.open(app) : undefined;
  const items = session ? await listInbox(session.bus) : [];
  if (json) printJson(items);
  else
    print(
      items.map((item) => `${renderItem(item)}\n${paint("dim", commandsFor(item))}`).join("\n\n") ||
        `Nothing waits for you${whereNoRunsAre(app)}.`,
    );
  return 0;
}

/** `errand approve`, `deny` and `answer`. The run goes on by itself. */
export async function decide(
  app: App,
  id: string,
  verb: Response["verb"],
  text: string | undefined,
  flags: JsonFlag,
): Promise<number> {
  if (!app.hasRuns)
    throw new UsageError(`The item ${id} is not here. Go to where its run was started, or set ERRAND_HOME.`);
  await using session = await Session.open(app);
  const run = await respond(session, id, { verb, text });
  await run.refresh();
  const summary = run.summary();
  const word = { approve: "Approved", deny: "Denied", answer: "Answered" }[verb];
  const halted: Partial<Record<typeof summary.status, string>> = {
    stopped: "is stopped, until",
    rejected: "has no repairs left. To see how to give it more:",
  };
  // A group's driver has left, and only a new driver saves the run's output and starts the stages that need it.
  const goesOn = summary.batch ? "goes on. To follow it, and finish its batch:" : "goes on. To follow it:";
  const halt = halted[summary.status];
  const toResume = halt ? run.id : (summary.batch ?? run.id);
  if (flags.json) printJson(summary);
  else print(`${word}. Run ${run.id} ${halt ?? goesOn} errand resume ${toResume}`);
  return 0;
}
