import { checkSources, findPolicy, planRun } from "@errand/host-guard";
import { secretsAmong, withDefaults } from "@errand/models";
import { proxySecrets } from "@errand/network";
import {
  bytesOf,
  type Caller,
  type Command,
  type Config,
  type FileRef,
  judgeModels,
  type Labels,
  type Membership,
  type ModelAssignments,
  type ModelChoice,
  type Plan,
  type Recording,
  type ResolvedTask,
  summaryModels,
  UsageError,
} from "@errand/protocol";
import type { Needs } from "@errand/stack/control";
import type { LoadedConfig, LoadedTask } from "@errand/task";
import { namedSecrets } from "@errand/toolhost";
import { reviewStore } from "@errand/validator";
import type { App } from "./app.ts";
import { needsOf, requireSecrets, variablesFor } from "./needs.ts";
import { sightWarnings } from "./sight.ts";

/** Shorter than any real key, and long enough not to turn up by chance. */
const KEY_LENGTH_MIN = 16;
const TASK_KEYS = ["limits", "output", "context", "memory", "reuse", "sources"];

/** All that a run is started with, besides its task. */
export interface RunSetup {
  loaded: LoadedConfig | undefined;
  choice: ModelChoice;
  labels: Labels;
  recording?: Recording;
  caller?: Caller;
  batch?: Membership;
  stepwise?: boolean;
  /** For a follow-up or a fork: where it goes on from, and that run's plan. */
  from?: Command<"start">["from"];
  earlier?: Plan;
}

/** A run that has passed every check, and is not started yet. `needs` is undefined on a remote bus. */
export interface PreparedRun extends RunSetup {
  task: LoadedTask;
  config: Config;
  needs: Needs | undefined;
  /** The names of the keys and the database URL that the embedded stack needs for the run. */
  variables: string[];
  /** The run's models, unless they are a remote host-guard's to choose. */
  lineup?: ModelAssignments;
}

/** Finds all that can be wrong with a task, the config and the keys, before the stack is touched. */
export async function prepareRun(app: App, task: LoadedTask, setup: RunSetup): Promise<PreparedRun> {
  const { loaded, choice, labels, recording } = setup;
  if (recording && (choice.parent || choice.worker)) {
    throw new UsageError(
      "A replay uses the models and prices of its recording. Leave out --replay or the model's flag.",
    );
  }
  const named = [
    ...Object.values(summaryModels(task.job.context)),
    ...judgeModels(task.job.output).map(({ name }) => name),
  ];
  const config = withDefaults(loaded?.config ?? {}, app.env, choice, named);
  if (app.remote) return { ...setup, task, config, needs: undefined, variables: [] };

  const { needs, variables, lineup } = await blame(task, loaded, async () => {
    checkHostCode(task.job, loaded?.config);
    // This is the plan that the embedded guard will make.
    const plan = {
      ...planRun({ job: task.job, labels, choice }, config, recording?.lineup, setup.earlier),
      replay: recording,
    };
    const needs = needsOf(app, plan, loaded);
    await requireSecrets(app, plan, needs, loaded);
    if (!recording) for (const warning of sightWarnings(plan)) app.warn(warning);
    const urlEnv = plan.output?.store?.urlEnv;
    if (plan.output?.store && (!urlEnv || needs.databases[urlEnv])) {
      const { problems, warnings } = await reviewStore(plan.output, {
        home: app.home.path,
        env: app.env,
        cwd: app.cwd,
      });
      for (const warning of warnings) app.warn(warning);
      if (problems.length > 0) throw new UsageError(problems.join("\n"), { at: ["output", "store"] });
    }
    return { needs, variables: variablesFor(plan), lineup: plan.lineup };
  });
  const prepared = { ...setup, task, config, needs, variables, lineup };
  refuseKeysIn(task, secretsFor(app, prepared));
  return prepared;
}

/** Refuses a policy or tools that the config does not have. */
export function checkHostCode({ context, sources }: ResolvedTask, config: Config | undefined): void {
  for (const { policy } of Object.values(context ?? {})) findPolicy(policy, config);
  checkSources(sources, config);
}

/** Adds the file and line to a mistake in the task or the config. */
export async function blame<T>(task: LoadedTask, loaded: LoadedConfig | undefined, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof UsageError) || !error.at) throw error;
    const source = TASK_KEYS.includes(`${error.at[0]}`) ? task.source : loaded?.source;
    // The task and the config both have a key `tools`, so an error calls the task's key `sources`.
    throw source?.error([{ at: error.at[0] === "sources" ? ["tools"] : error.at, message: error.message }]) ?? error;
  }
}

/** The secrets that must not be among a run's inputs. */
export function secretsFor(app: App, { task, needs, loaded }: PreparedRun): [string, string][] {
  return needs ? secretsIn(app, needs, task.job.sources?.length ? (loaded?.config.tools ?? {}) : undefined) : [];
}

/** Keys, platforms' credentials, proxy passwords and the secrets of any `tools`, each with its name. */
export function secretsIn({ env }: App, needs: Needs, tools: Config["tools"]): [string, string][] {
  const proxies = proxySecrets(needs.network ?? {}).map((secret): [string, string] => ["the proxy's password", secret]);
  const credentials = Object.values(needs.platforms ?? {}).flatMap(secretsAmong);
  return [
    ...Object.entries(needs.keys),
    ...credentials,
    ...proxies,
    ...(tools ? namedSecrets({ sources: tools, folder: "", env }) : []),
  ];
}

/** An input is journalled, and open to models and their code. A folder's `.env` is the usual way for a key to get in. */
export function refuseKeysIn({ job, files, mounts, source }: LoadedTask, secrets: [string, string][]): void {
  const all = [...job.inputs, ...(job.skills ?? []).flatMap((skill) => skill.files)];
  for (const [variable, key] of secrets) {
    const holds = (blob?: FileRef): boolean => bytesOf(files.contents.get(blob?.hash ?? "") ?? "").includes(key);
    if (key.length < KEY_LENGTH_MIN) continue;
    const mounted = mounts.map((mount) => mount.find(key)).find(Boolean);
    if (mounted)
      throw source.error([
        { at: ["inputs"], message: `${mounted} holds the value of ${variable}. Remove it from the mount.` },
      ]);
    const leak = all.find(([, ref]) => holds(ref) || holds(ref.text));
    if (!leak) continue;
    throw source.error([
      { at: ["inputs"], message: `${leak[0]} holds the value of ${variable}. Leave it out, or name it in .gitignore.` },
    ]);
  }
}
