import type { App } from "@errand/app";
import { checkPipeline, checkTask, verdictOf } from "@errand/app/check";
import { count, inert, oneLine } from "@errand/protocol";
import { isPipeline, type TaskFlags } from "@errand/task";
import { printSources, renderAssurance } from "../view/assurance.ts";
import { type JsonFlag, paint, print, printJson, tell } from "../view/terminal.ts";

/** `errand check` */
export async function check(
  app: App,
  path: string,
  file: string | undefined,
  flags: TaskFlags & JsonFlag & { sources?: boolean },
): Promise<number> {
  if (file === undefined && (await isPipeline(app.resolve(path)))) {
    const { name, stages, warnings } = await checkPipeline(app, path, flags);
    if (flags.json) printJson({ ok: true, task: name, warnings, stages });
    else print(`The pipeline ${oneLine(name)} is ${paint("green", "sound")}: ${stages.join(", ")}.`);
    return 0;
  }
  const report = await checkTask(app, path, flags, file);
  const { output, advice } = report;
  const { job } = report.task;
  if (file === undefined || !output) {
    const checks = job.output ? count(job.output.checks.length, "check") : "no output to check";
    if (flags.json) printJson(verdictOf(report));
    else
      print(
        `The task ${oneLine(job.name)} is ${paint("green", "sound")}: ${count(job.inputs.length, "input")}, ${job.rows ? `${count(job.rows.total, "row")}, ` : ""}${checks}.${advice ? `\n${inert(advice)}` : ""}`,
      );
    return 0;
  }
  const { passed, records, problems, assurance, sources } = output;
  if (sources) printSources(sources, flags);
  else if (flags.json) printJson(verdictOf(report));
  else if (passed) {
    print(
      `${oneLine(file)} ${paint("green", "passes")}${records === null ? "" : `, with ${count(records, "record")}`}.`,
    );
    for (const line of renderAssurance(assurance)) tell(line);
  } else {
    print(
      [`${oneLine(file)} ${paint("red", "fails")}:`, ...problems.map((problem) => `  ${inert(problem)}`)].join("\n"),
    );
  }
  return passed ? 0 : 1;
}
