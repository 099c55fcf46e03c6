import type { App } from "@errand/app";
import { messageRun } from "@errand/app/message";
import { withSubject } from "../subject.ts";
import { type JsonFlag, print, printJson } from "../view/terminal.ts";

/** `errand message` */
export function message(app: App, id: string, text: string, { json }: JsonFlag): Promise<number> {
  return withSubject(app, id, async (session, run) => {
    await messageRun(session, run, text);
    const { status } = run.summary();
    const when = status === "running" ? "at its next step" : `when the run, which is ${status}, goes on`;
    if (json) printJson({ id: run.id, status });
    else print(`The parent of run ${run.id} reads the message ${when}.`);
    return 0;
  });
}
