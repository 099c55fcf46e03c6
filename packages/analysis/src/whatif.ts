import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type History, historiesOf, historyOfChat, type Pricing, priceUnder } from "@errand/agent";
import { type LoadedConfig, loadConfig, readText, shown } from "@errand/client";
import { bundleModule, findPolicy } from "@errand/host-guard";
import { resolveLineup, withDefaults } from "@errand/models";
import {
  type ContextSetting,
  count,
  dollars,
  type FileRef,
  inputTokens,
  type Model,
  modelName,
  refOf,
  summarize,
  toUsd,
  UsageError,
} from "@errand/protocol";
import { Session } from "../session.ts";
import { percent } from "../view/context.ts";
import { oneLine, print, printJson, printTable } from "../view/terminal.ts";

interface WhatifFlags {
  json?: boolean;
  config?: string;
  policy?: string[];
  model?: string[];
  parentModel?: string;
  workerModel?: string;
}

/** `state` is left out unless it is asked for, since replies that were written without it keep no state. */
const POLICIES = ["full", "mask", "summary", "auto"];
/** For a transcript, where neither a flag, the config nor a key names one. */
const FALLBACK_MODEL = "openai/gpt-5.6-terra";
const FIXED =
  "The replies are held fixed, so this shows cost and not quality: a model that is sent less may answer otherwise.";

interface Subject {
  name: string;
  histories: History[];
  /** Of a run. */
  bill?: { usd: number; replayed: boolean };
  /** The user's policies, by hash. */
  modules: Map<string, string>;
}

/** `errand whatif`. It calls no model. */
export async function whatif(source: string, flags: WhatifFlags): Promise<number> {
  const loaded = await loadConfig(flags.config);
  const isFile = existsSync(source) ? statSync(source).isFile() : /\.jsonl?$/i.test(source);
  const subject = isFile ? await readChat(resolve(source), loaded, flags) : await readRun(source);
  const own = [...new Set(subject.histories.map(({ context }) => context.policy))];
  const listed = flags.policy?.flatMap((names) => names.split(",")).map((name) => name.trim());
  // Undefined is each agent's own.
  const policies = listed ?? [
    ...(own.every((name) => POLICIES.includes(name)) && own.length === 1 ? [] : [undefined]),
    ...POLICIES,
  ];

  const rows = [];
  for (const everyone of flags.model?.flatMap((names) => names.split(",")) ?? [undefined]) {
    const modelOf = ({ role, model }: History): Model => {
      const name = (role === "parent" ? flags.parentModel : flags.workerModel) ?? everyone;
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

  const notes = notesOn(subject, rows);
  if (flags.json)
    printJson({
      source: subject.name,
      billedUsd: subject.bill?.usd ?? null,
      replayed: subject.bill?.replayed ?? false,
      notes,
      rows,
    });
  else printRows(subject, rows, notes);
  return 0;
}

async function readRun(id: string): Promise<Subject> {
  await using opened = await Session.openRun(id);
  const { run } = opened;
  const { usd, replayed } = summarize(run.state, Date.now());
  const histories = await historiesOf(run.state, run.sheets());
  if (histories.length === 0)
    throw new UsageError(`Run ${run.id} has had no reply from a model, so there is nothing to price.`);
  const modules = new Map<string, string>();
  for (const {
    context: { module },
  } of histories)
    if (module) modules.set(module.hash, await run.read(module));
  return { name: run.id, histories, bill: { usd, replayed }, modules };
}

async function readChat(path: string, loaded: LoadedConfig | undefined, flags: WhatifFlags): Promise<Subject> {
  const config = withDefaults(loaded?.config ?? {}, process.env, {});
  const name = flags.parentModel ?? flags.model?.[0]?.split(",")[0] ?? config.parent?.model ?? FALLBACK_MODEL;
  const history = historyOfChat(await readText(path), pinModel(name.trim(), loaded), shown(path));
  return { name: shown(path), histories: [history], modules: new Map() };
}

const pinModel = (name: string, loaded: LoadedConfig | undefined): Model =>
  resolveLineup({ models: loaded?.config.models }, { parent: name }, { workers: false }).parent;

async function settingOf(
  policy: string | undefined,
  { context }: History,
  { modules }: Subject,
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

type Row = Omit<Pricing, "nanos"> & { policy: string; model: string; usd: number };

const rowOf = (policy: string, model: string, { nanos, ...pricing }: Pricing): Row => ({
  policy,
  model,
  usd: toUsd(nanos),
  ...pricing,
});

function notesOn({ bill }: Subject, rows: Row[]): string[] {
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

function printRows({ name, histories, bill }: Subject, rows: Row[], notes: string[]): void {
  const steps = histories.reduce((sum, { steps }) => sum + steps.length, 0);
  print(
    `${oneLine(name)}: ${count(steps, "step")}${bill ? `, billed at ${dollars(bill.usd)}${bill.replayed ? " (replayed)" : ""}` : ""}\n`,
  );
  const cells = ({ policy, model, usd, cuts, summaries, tokens, largestRequest, overflows }: Row): string[] => {
    const full = rows.find((row) => row.policy === "full" && row.model === model)?.usd;
    const figures = [cuts, summaries, largestRequest].map((figure) => figure.toLocaleString("en-US"));
    const hits = percent(tokens.cacheRead / (inputTokens(tokens) || 1));
    return [
      oneLine(policy),
      oneLine(model),
      ...figures,
      hits,
      dollars(usd),
      full ? (usd / full).toFixed(2) : "",
      overflows > 0 ? `${overflows} too long` : "",
    ];
  };
  printTable(
    [
      [
        "policy",
        "model",
        "cuts",
        "summaries",
        "largest request",
        "cache hits",
        "cost",
        rows.some(({ policy }) => policy === "full") ? "of full" : "",
        "",
      ],
      ...rows.map(cells),
    ],
    2,
    8,
  );
  print(`\n${notes.join("\n")}`);
}
