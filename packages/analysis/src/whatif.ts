import { dirname, resolve } from "node:path";
import { type History, historiesOf, historyOfChat, type Pricing, priceUnder } from "@errand/agent";
import { findPolicy } from "@errand/host-guard";
import { assignModels, withDefaults } from "@errand/models";
import {
  type ContextSetting,
  type FileRef,
  type Model,
  type ModelChoice,
  modelName,
  type Run,
  refOf,
  summarize,
  toUsd,
  UsageError,
} from "@errand/protocol";
import { type LoadedConfig, readText, shown } from "@errand/task";
import { bundleModule } from "@errand/toolhost";

export interface WhatifOptions {
  loaded: LoadedConfig | undefined;
  policies?: string[];
  /** Models to price every agent on. */
  models?: string[];
  /** Models for one role, which outrank `models`. */
  choice: ModelChoice;
}

/** `state` is left out unless it is asked for, since replies that were written without it keep no state. */
const POLICIES = ["full", "mask", "summary", "auto"];
/** The model for a transcript from a file, where neither a flag, the config nor a key names a model. */
const FALLBACK_MODEL = "openai/gpt-5.6-terra";
const FIXED =
  "The replies are held fixed, so this shows cost and not quality: a model that is sent less may answer otherwise.";

export interface WhatifSubject {
  name: string;
  histories: History[];
  /** What the run cost. A transcript from a file has no bill. */
  bill?: { usd: number; replayed: boolean };
  /** The user's policies, by hash. */
  modules: Map<string, string>;
}

/** Prices a transcript under other policies and models. It calls no model. */
export async function whatif(
  subject: WhatifSubject,
  options: WhatifOptions,
): Promise<{ rows: WhatifRow[]; notes: string[] }> {
  const { loaded } = options;
  const own = [...new Set(subject.histories.map(({ context }) => context.policy))];
  // Undefined stands for each agent's own policy.
  const policies = options.policies ?? [
    ...(own.every((name) => POLICIES.includes(name)) && own.length === 1 ? [] : [undefined]),
    ...POLICIES,
  ];

  const rows = [];
  for (const everyone of options.models ?? [undefined]) {
    const modelOf = ({ role, model }: History): Model => {
      const name = (role === "judge" ? undefined : options.choice[role]) ?? everyone;
      return name === undefined ? model : pinModel(name.trim(), loaded);
    };
    for (const policy of new Set(policies)) {
      const variants = [];
      for (const history of subject.histories) {
        variants.push({ history, model: modelOf(history), context: await settingOf(policy, history, subject, loaded) });
      }
      const pricing = await priceUnder(variants, async ({ hash }) => subject.modules.get(hash) ?? "");
      const models = [...new Set(variants.map(({ model }) => modelName(model)))];
      rows.push(rowOf(policy ?? own.join(", "), models.join(", "), pricing));
    }
  }

  return { rows, notes: notesOn(subject, rows) };
}

export async function subjectOfRun(run: {
  state: Run;
  commits(): Parameters<typeof historiesOf>[1];
  read(file: FileRef): Promise<string>;
}): Promise<WhatifSubject> {
  const { usd, replayed } = summarize(run.state, Date.now());
  const histories = await historiesOf(run.state, run.commits());
  if (histories.length === 0)
    throw new UsageError(`Run ${run.state.id} has had no reply from a model, so there is nothing to price.`);
  const modules = new Map<string, string>();
  for (const {
    context: { module },
  } of histories)
    if (module) modules.set(module.hash, await run.read(module));
  return { name: run.state.id, histories, bill: { usd, replayed }, modules };
}

/** @param path of a file of Chat Completions messages */
export async function subjectOfChat(
  path: string,
  env: NodeJS.ProcessEnv,
  { loaded, models, choice }: WhatifOptions,
): Promise<WhatifSubject> {
  const config = withDefaults(loaded?.config ?? {}, env, {});
  const name = choice.parent ?? models?.[0] ?? config.parent?.model ?? FALLBACK_MODEL;
  const history = historyOfChat(await readText(path), pinModel(name.trim(), loaded), shown(path));
  return { name: shown(path), histories: [history], modules: new Map() };
}

const pinModel = (name: string, loaded: LoadedConfig | undefined): Model =>
  assignModels({ models: loaded?.config.models }, { parent: name }, { workers: false }).parent;

async function settingOf(
  policy: string | undefined,
  { context }: History,
  { modules }: WhatifSubject,
  loaded: LoadedConfig | undefined,
): Promise<ContextSetting> {
  if (policy === undefined) return context;
  const isGone = policy === context.policy && context.module && !loaded?.config.policies?.[policy];
  const path = isGone ? undefined : findPolicy(policy, loaded?.config);
  let module: FileRef | undefined = isGone ? context.module : undefined;
  if (path && loaded) {
    const code = await bundleModule(resolve(dirname(loaded.source.path), path), { portable: true });
    module = refOf(code);
    modules.set(module.hash, code);
  }
  return { ...context, policy, module };
}

export type WhatifRow = Omit<Pricing, "nanos"> & { policy: string; model: string; usd: number };

const rowOf = (policy: string, model: string, { nanos, ...pricing }: Pricing): WhatifRow => ({
  policy,
  model,
  usd: toUsd(nanos),
  ...pricing,
});

function notesOn({ bill }: WhatifSubject, rows: WhatifRow[]): string[] {
  return [
    FIXED,
    bill
      ? "Requests that were never sent are counted by scaling the provider's own figures."
      : "Tokens are estimates, at four bytes each, with a prefix cache that never expires.",
    ...(bill?.replayed ? ["The run was a replay, so its figures are the recording's."] : []),
    ...(rows.some(({ overflows }) => overflows > 0)
      ? ["A row with requests that are too long could not have been run on that model."]
      : []),
    ...(rows.some(({ policy }) => policy === "state")
      ? ["Under state, only the patches that the model really made are counted."]
      : []),
  ];
}
