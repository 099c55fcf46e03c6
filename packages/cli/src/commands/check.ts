import type { App } from "@errand/app";
import { checkTask } from "@errand/app/check";
import { count, inert, oneLine } from "@errand/protocol";
import type { TaskFlags } from "@errand/task";
import { type JsonFlag, paint, print, printJson } from "../view/terminal.ts";

/** `errand check` */
export async function check(
  app: App,
  path: string,
  file: string | undefined,
  flags: TaskFlags & JsonFlag,
): Promise<number> {
  const { task, output } = await checkTask(app, path, flags, file);
  const { job, warnings } = task;
  if (file === undefined || !output) {
    const checks = job.output ? count(job.output.checks.length, "check") : "no output to check";
    if (flags.json) printJson({ ok: true, task: job.name, warnings });
    else
      print(
        `The task ${oneLine(job.name)} is ${paint("green", "sound")}: ${count(job.inputs.length, "input")}, ${checks}.`,
      );
    return 0;
  }
  const { passed, records, problems } = output;
  if (flags.json) printJson({ ok: passed, task: job.name, warnings, records, problems });
  else if (passed)
    print(
      `${oneLine(file)} ${paint("green", "passes")}${records === null ? "" : `, with ${count(records, "record")}`}.`,
    );
  else
    print(
      [`${oneLine(file)} ${paint("red", "fails")}:`, ...problems.map((problem) => `  ${inert(problem)}`)].join("\n"),
    );
  return passed ? 0 : 1;
}
