import type { App } from "@errand/app";
import { reanchorRun } from "@errand/app/reanchor";
import { oneLine } from "@errand/protocol";
import { shown } from "@errand/task";
import { withSubject } from "../subject.ts";
import { type JsonFlag, print, printJson } from "../view/terminal.ts";

/** `errand reanchor` */
export function reanchor(app: App, id: string, { json }: JsonFlag): Promise<number> {
  return withSubject(app, id, async (session, run) => {
    const { plan, rules } = run.state;
    const text = await reanchorRun(session, run);
    const changed = text !== rules.text;
    const what = plan.rulesFile
      ? `the rules in ${oneLine(shown(plan.rulesFile.path))}${changed ? ", which have changed," : ""}`
      : "the rules";
    if (json) printJson({ id: run.id, rules: text ?? null, changed });
    else print(`Every agent of run ${run.id} is told ${what} before its next request.`);
    return 0;
  });
}
