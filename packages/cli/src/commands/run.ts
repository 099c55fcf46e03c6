import { type LoadedTask, loadConfig, readRecording, splitPair, type TaskFlags } from "@errand/client";
import { type Job, mayDelegate, UsageError } from "@errand/protocol";
import { packageFile } from "../build.ts";
import { meantInput } from "../misnaming.ts";
import { Session } from "../session.ts";
import { prepareRun, startRun } from "../starting.ts";
import { oneLine, tell, warn } from "../view/terminal.ts";
import { loadSoundTask, openBench } from "./check.ts";
import { checkDestinations, type FollowFlags, follow } from "./follow.ts";

export interface RunFlags extends TaskFlags, FollowFlags {
  config?: string;
  parentModel?: string;
  workerModel?: string;
  label?: string[];
  id?: string;
  replay?: string;
  step?: boolean;
}

/** `errand run` */
export async function run(path: string, flags: RunFlags): Promise<number> {
  if (flags.id?.trim() === "") throw new UsageError("--id is blank. Give a key, or leave the flag out.");
  const labels = Object.fromEntries((flags.label ?? []).map((pair) => splitPair("--label", "KEY=VALUE", pair)));
  const choice = { parent: flags.parentModel, worker: flags.workerModel };
  const loaded = await loadConfig(flags.config);
  const task = await load(path, flags);
  for (const [name] of (flags.input ?? []).map((pair) => splitPair("--input", "NAME=PATH", pair))) {
    const meant = meantInput(task.job, name);
    if (meant)
      warn(
        `--input adds ${name}, but the goal speaks of ${meant}, which stays. To replace that, write --input ${meant}=PATH.`,
      );
  }
  const recording = flags.replay === undefined ? undefined : await readRecording(flags.replay);
  const prepared = await prepareRun(task, { loaded, choice, labels, recording, stepwise: flags.step });
  checkDestinations(flags, task.job.output?.file, task.paths);

  await using session = await Session.open();
  await session.provide(prepared.needs);
  return await follow(async () => {
    const handle = await startRun(session, prepared, flags.id);
    const { plan } = handle.state;
    for (const warning of plan.warnings ?? []) if (!task.warnings.includes(warning)) warn(warning);
    if (gistOf(plan) !== gistOf(task.job)) {
      warn(
        `--id ${flags.id} already names this run, which has another goal or other inputs. Those given now are not used.`,
      );
    }
    tell(
      `Run ${handle.id}: ${oneLine(plan.name)}${mayDelegate(plan) ? "" : ", solo"}${plan.replay ? ", replayed" : ""}`,
    );
    return handle;
  }, flags);
}

/** `errand demo` */
export function demo(flags: RunFlags): Promise<number> {
  const isLive = Boolean(process.env.ANTHROPIC_API_KEY?.trim() || process.env.OPENAI_API_KEY?.trim());
  if (!isLive) tell("Neither ANTHROPIC_API_KEY nor OPENAI_API_KEY is set, so the demo is a replay.");
  const replay = isLive ? undefined : packageFile("examples", "jobs", "recording.json");
  return run(packageFile("examples", "jobs"), { ...flags, replay });
}

const gistOf = ({ name, goal, instructions, rules, inputs, strategy }: Job): string =>
  JSON.stringify([name, goal, instructions, rules, inputs, strategy]);

async function load(path: string, flags: TaskFlags): Promise<LoadedTask> {
  await using bench = openBench();
  return await loadSoundTask(path, flags, bench.judge);
}
