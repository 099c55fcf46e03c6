import {
  type LoadedConfig,
  type LoadedTask,
  loadConfig,
  readRecording,
  splitPair,
  type TaskFlags,
} from "@errand/client";
import { planRun } from "@errand/host-guard";
import { withDefaults } from "@errand/models";
import { type Job, mayDelegate, type Plan, summaryModels, UsageError } from "@errand/protocol";
import { packageFile } from "../build.ts";
import { needsOf, requireSecrets } from "../needs.ts";
import { remoteAddress, Session } from "../session.ts";
import type { Needs } from "../stack/control.ts";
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
}

/** Shorter than any real key, and long enough not to turn up by chance. */
const KEY_LENGTH_MIN = 16;

/** `errand run`. All that can be wrong with the task, the config or the flags is found before the stack is touched. */
export async function run(path: string, flags: RunFlags): Promise<number> {
  if (flags.id?.trim() === "") throw new UsageError("--id is blank. Give a key, or leave the flag out.");
  const labels = Object.fromEntries((flags.label ?? []).map((pair) => splitPair("--label", "KEY=VALUE", pair)));
  const choice = { parent: flags.parentModel, worker: flags.workerModel };
  const loaded = await loadConfig(flags.config);
  const task = await load(path, flags);
  const recording = flags.replay === undefined ? undefined : await readRecording(flags.replay);
  if (recording && (choice.parent || choice.worker)) {
    throw new UsageError(
      "A replay uses the models and prices of its recording. Leave out --replay or the model's flag.",
    );
  }
  const config = withDefaults(
    loaded?.config ?? {},
    process.env,
    choice,
    Object.values(summaryModels(task.job.context)),
  );
  const planned = (): Plan => planRun({ job: task.job, labels, choice }, config, recording?.lineup);
  const needs = remoteAddress() ? undefined : await foresee(planned, recording !== undefined, task, loaded);
  checkDestinations(flags, task.job.output?.file, task.paths);

  await using session = await Session.open();
  if (needs) await session.provide(needs);
  return await follow(async () => {
    const start = session.client.start(task, {
      key: flags.id,
      labels,
      config,
      configFile: loaded?.source.path,
      choice,
      recording,
    });
    const handle = await blame(start, task, loaded);
    const { plan } = handle.state;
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

/** Plans the run as the embedded guard will, to learn what the stack must provide. */
async function foresee(
  planned: () => Plan,
  isReplay: boolean,
  task: LoadedTask,
  loaded: LoadedConfig | undefined,
): Promise<Needs> {
  const plan = async (): Promise<Needs> => {
    const staffing = { ...planned(), replay: isReplay };
    const needs = needsOf(staffing, loaded?.config ?? {});
    await requireSecrets(staffing, needs, loaded);
    return needs;
  };
  const needs = await blame(plan(), task, loaded);
  refuseKeysIn(task, needs.keys);
  return needs;
}

/** Adds the file and line to a mistake in the task or the config. */
async function blame<T>(work: Promise<T>, task: LoadedTask, loaded: LoadedConfig | undefined): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof UsageError) || !error.at) throw error;
    const source = ["limits", "output", "context", "memory"].includes(`${error.at[0]}`) ? task.source : loaded?.source;
    throw source?.error([{ at: error.at, message: error.message }]) ?? error;
  }
}

/** An input is journalled, and open to models and their code. A folder's `.env` is the usual way for a key to get in. */
function refuseKeysIn({ job, files, source }: LoadedTask, keys: Needs["keys"]): void {
  for (const [variable, key] of Object.entries(keys)) {
    const leak = key.length >= KEY_LENGTH_MIN && job.inputs.find(([, { hash }]) => files.get(hash)?.includes(key));
    if (!leak) continue;
    throw source.error([
      { at: ["inputs"], message: `${leak[0]} holds the value of ${variable}. Leave it out, or name it in .gitignore.` },
    ]);
  }
}
