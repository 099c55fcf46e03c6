import { type App, Session } from "@errand/app";
import { type LoadFlags, loadTask, openJudge } from "@errand/app/load";
import { prepareRun } from "@errand/app/prepare";
import { startRun } from "@errand/app/start";
import { type Labels, type ModelChoice, mayDelegate, oneLine, type ResolvedTask, UsageError } from "@errand/protocol";
import { packageFile } from "@errand/stack/build";
import { type LoadedTask, labelsOf, meantInput, readRecording, splitPair, type TaskFlags } from "@errand/task";
import { tell, warn } from "../view/terminal.ts";
import { checkDestinations, type FollowFlags, follow } from "./follow.ts";

export interface RunFlags extends TaskFlags, FollowFlags {
  parentModel?: string;
  workerModel?: string;
  label?: string[];
  id?: string;
  replay?: string;
  step?: boolean;
}

/** The flags that a run and a group share, parsed. */
export function identityOf(flags: RunFlags): { key?: string; labels: Labels; choice: ModelChoice } {
  if (flags.id?.trim() === "") throw new UsageError("--id is blank. Give a key, or leave the flag out.");
  const labels = labelsOf(flags.label);
  const choice = { parent: flags.parentModel, worker: flags.workerModel };
  return { key: flags.id, labels, choice };
}

/** `errand run` */
export async function run(app: App, path: string, flags: RunFlags): Promise<number> {
  const { key, labels, choice } = identityOf(flags);
  const loaded = await app.loadConfig();
  const recording = flags.replay === undefined ? undefined : await readRecording(app.resolve(flags.replay));
  const task = await load(app, path, { ...flags, recording });
  for (const [name] of (flags.input ?? []).map((pair) => splitPair("--input", "NAME=PATH", pair))) {
    const meant = meantInput(task.job, name);
    if (meant)
      warn(
        `--input adds ${name}, but the goal speaks of ${meant}, which stays. To replace that, write --input ${meant}=PATH.`,
      );
  }
  const prepared = await prepareRun(app, task, { loaded, choice, labels, recording, stepwise: flags.step });
  checkDestinations(app, flags, task.job.output?.file, task.paths);
  if (task.job.rows) tell((await import("@errand/app/rows")).describeRowsJob(task.job, task.job.rows, prepared.lineup));

  await using session = await Session.open(app);
  return await follow(app, flags, async (onSubmit) => {
    const handle = await startRun(session, prepared, { key, onSubmit });
    const { plan } = handle.state;
    for (const warning of plan.warnings ?? []) if (!task.warnings.includes(warning)) warn(warning);
    if (essentialsOf(plan) !== essentialsOf(task.job)) {
      warn(
        `--id ${flags.id} already names this run, which has another goal or other inputs. Those given now are not used.`,
      );
    }
    tell(
      `Run ${handle.id}: ${oneLine(plan.name)}${mayDelegate(plan) ? "" : ", solo"}${plan.replay ? ", replayed" : ""}`,
    );
    return handle;
  });
}

/** `errand demo` */
export function demo(app: App, flags: RunFlags): Promise<number> {
  const isLive = Boolean(app.env.ANTHROPIC_API_KEY?.trim() || app.env.OPENAI_API_KEY?.trim());
  if (!isLive) tell("Neither ANTHROPIC_API_KEY nor OPENAI_API_KEY is set, so the demo is a replay.");
  const replay = isLive ? undefined : packageFile("examples", "jobs", "recording.json");
  return run(app, packageFile("examples", "jobs"), { ...flags, replay });
}

const essentialsOf = ({ name, goal, instructions, rules, inputs, strategy }: ResolvedTask): string =>
  JSON.stringify([name, goal, instructions, rules, inputs, strategy]);

async function load(app: App, path: string, flags: LoadFlags): Promise<LoadedTask> {
  await using judge = openJudge();
  return await loadTask(app, path, flags, judge);
}
