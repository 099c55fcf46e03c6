import { z } from "zod";
import { isFinal, type RequiredService } from "../stored/events.ts";
import { InboxItem } from "../stored/external.ts";
import { Labels } from "../stored/labels.ts";
import { modelName } from "../stored/model.ts";
import { noTokens, Tokens, toUsd } from "../stored/money.ts";
import { describeEmptiness } from "../stored/output.ts";
import { RowsSummary } from "../stored/rows.ts";
import { count } from "../text.ts";
import { Assurance, assuranceOf } from "./assurance.ts";
import { ContextSummary, summarizeContext } from "./context-state.ts";
import { inboxOf } from "./external-state.ts";
import { auditorsOf, isSelfAudited } from "./model-state.ts";
import { summarizeRows } from "./rows-state.ts";
import { type Agent, activeMs, agentOf, contextOf, publicRoleOf, ROOT_AGENT, type Run } from "./state.ts";

const ModelSummary = z.object({
  model: z.string(),
  steps: z.int(),
  usd: z.number(),
  unconfirmedUsd: z.number(),
  tokens: Tokens,
});
export type ModelSummary = z.infer<typeof ModelSummary>;

const AgentSummary = z.object({
  id: z.string(),
  role: z.enum(["parent", "worker", "judge"]),
  pool: z.string().nullable(),
  model: z.string(),
  status: z.string(),
  steps: z.int(),
  usd: z.number(),
  unconfirmedUsd: z.number(),
  tokens: Tokens,
  /** Present only if the agent changed models and called more than one. */
  models: z.array(ModelSummary).optional(),
  context: ContextSummary,
  /** Present in the one entry that sums all the `llm()` calls of an agent. */
  calls: z.int().optional(),
});
export type AgentSummary = z.infer<typeof AgentSummary>;

/** A run as users and their programs see it. Its fields are public. */
export const RunSummary = z.object({
  id: z.string(),
  task: z.string(),
  labels: Labels,
  batch: z.string().nullable(),
  /** Present only in a follow-up or a fork. `step` is how many of that run's parent's steps were kept. */
  from: z.object({ run: z.string(), step: z.int() }).optional(),
  /** Present only if the run was started over HTTP: the name of the token. */
  caller: z.string().optional(),
  status: z.enum(["running", "waiting", "accepted", "unchecked", "rejected", "stopped", "failed", "cancelled"]),
  reason: z.string().nullable(),
  detail: z.string().nullable(),
  startedAt: z.string(),
  seconds: z.number(),
  repairs: z.int(),
  usd: z.number(),
  unconfirmedUsd: z.number(),
  replayed: z.boolean(),
  reused: z.boolean(),
  output: z.object({ file: z.string(), records: z.int().nullable() }).nullable(),
  answer: z.string().nullable(),
  /** Present only if the task has `rows`. */
  rows: RowsSummary.optional(),
  warnings: z.array(z.string()),
  assurance: Assurance,
  inbox: z.array(InboxItem),
  agents: z.array(AgentSummary),
});
export type RunSummary = z.infer<typeof RunSummary>;

export function summarize(run: Run, now: number): RunSummary {
  const { plan } = run;
  const ending = run.ended?.ending;
  const { spent, unconfirmed } = agentOf(run, ROOT_AGENT).family;
  const rows = summarizeRows(run);
  return {
    id: run.id,
    task: plan.name,
    labels: plan.labels,
    batch: plan.batch?.id ?? null,
    ...(plan.from && { from: { run: plan.from.run, step: plan.from.step } }),
    ...(plan.caller && { caller: plan.caller.token }),
    status: ending?.status ?? "running",
    reason: ending && "reason" in ending ? ending.reason : null,
    detail: ending && "detail" in ending ? ending.detail : null,
    startedAt: new Date(run.startedAt).toISOString(),
    seconds: activeMs(run, now) / 1000,
    repairs: Math.min(run.failedSubmits, run.limits.repairs),
    usd: toUsd(spent),
    unconfirmedUsd: toUsd(unconfirmed),
    replayed: plan.replay !== undefined,
    reused: ending?.status === "accepted" && ending.reused === true,
    output: ending?.status === "accepted" && plan.output ? { file: plan.output.file, records: ending.records } : null,
    answer: ending?.status === "unchecked" ? ending.answer : null,
    ...(rows && { rows }),
    warnings: [
      ...(plan.warnings ?? []),
      ...run.fallbacks.values(),
      ...run.missingServices.map(describeMissingService),
      ...run.agents
        .values()
        .filter(({ role }) => role !== "llm")
        .flatMap(warningsOf),
      ...warningsOfLlmCalls(run),
      ...new Set(run.memoryConflicts),
      ...warningsOfMessages(run),
      ...warningsOfReuse(run),
      ...warningsOfOutput(run),
      ...(ending?.status === "accepted" && ending.note ? [`The model notes: ${ending.note}`] : []),
    ],
    assurance: assuranceOfRun(run),
    inbox: inboxOf(run),
    agents: [...summarizeAgents(run), ...summarizeLlmCalls(run)],
  };
}

export function assuranceOfRun(run: Run): Assurance {
  const { output, rows } = run.plan;
  const ending = run.ended?.ending;
  if (ending?.status !== "accepted" || !output)
    return { proven: [], unproven: ending?.status === "unchecked" ? ["Nothing was checked."] : [] };
  const audit = rows && {
    audit: run.rows.summary?.audit,
    auditors: auditorsOf(run),
    isSelfAudited: isSelfAudited(run),
  };
  return assuranceOf(output, { ...ending, ...audit }, rows);
}

/** With `rows` the root agent only holds the run's money and never calls a model, so it is left out. */
export const summarizeAgents = (run: Run): AgentSummary[] =>
  [...run.agents.values()]
    .slice(run.plan.rows ? 1 : 0)
    .filter(({ role }) => role !== "llm")
    .map((agent) => summarizeAgent(run, agent));

const llmCallsOf = (run: Run): Agent[] => [...run.agents.values().filter(({ role }) => role === "llm")];

/** One entry for all the `llm()` calls of each agent, since there can be thousands. */
function summarizeLlmCalls(run: Run): AgentSummary[] {
  return Array.from(Map.groupBy(llmCallsOf(run), ({ parent }) => parent).values()).flatMap((calls) => {
    const shown = calls.find(({ phase }) => phase !== "finished") ?? calls[0];
    if (!shown) return [];
    const sum = (figure: (call: Agent) => number): number => calls.reduce((total, call) => total + figure(call), 0);
    const tokens = noTokens();
    for (const kind of Tokens.keyof().options) tokens[kind] = sum((call) => call.tokens[kind]);
    return {
      ...summarizeAgent(run, shown),
      id: shown.id.slice(0, shown.id.lastIndexOf(".")),
      ...(shown.phase === "finished" && {
        status: calls.every((call) => statusOf(run, call) === "done") ? "done" : "partial",
      }),
      steps: sum(({ steps }) => steps),
      usd: toUsd(sum(({ own }) => own.spent)),
      unconfirmedUsd: toUsd(sum(({ own }) => own.unconfirmed)),
      tokens,
      calls: calls.length,
    };
  });
}

function warningsOfLlmCalls(run: Run): string[] {
  const warnings = llmCallsOf(run).flatMap((call) => warningsOf(call).slice(-1));
  const others = warnings.length > 1 ? [`${count(warnings.length - 1, "more llm() call")} had trouble too.`] : [];
  return [...warnings.slice(0, 1), ...others];
}

export function summarizeAgent(run: Run, agent: Agent): AgentSummary {
  return {
    id: agent.id,
    role: publicRoleOf(agent),
    pool: agent.pool ?? null,
    model: modelName(agent.model),
    status: statusOf(run, agent),
    steps: agent.steps - agent.keptSteps,
    usd: toUsd(agent.own.spent),
    unconfirmedUsd: toUsd(agent.own.unconfirmed),
    tokens: { ...agent.tokens },
    ...(agent.formerModels.length > 0 && agent.bills.size > 1 && { models: summarizeModels(agent) }),
    context: summarizeContext(run, agent, contextOf(run, agent).policy),
  };
}

const summarizeModels = ({ bills }: Agent): ModelSummary[] =>
  Array.from(bills, ([model, { steps, spent, unconfirmed, tokens }]) => ({
    model,
    steps,
    usd: toUsd(spent),
    unconfirmedUsd: toUsd(unconfirmed),
    tokens: { ...tokens },
  }));

export type ModelCost = Pick<ModelSummary, "model" | "usd" | "unconfirmedUsd">;

/** The models that were called. In a cascade, or with a reused script, the parent's model may never be called. */
export function costsByModel(agents: AgentSummary[]): ModelCost[] {
  const called = agents
    .flatMap<ModelSummary>((agent) => agent.models ?? agent)
    .filter(({ steps, usd, unconfirmedUsd }) => steps + usd + unconfirmedUsd > 0);
  return Array.from(
    Map.groupBy(called, ({ model }) => model),
    ([model, its]) => ({
      model,
      usd: its.reduce((sum, { usd }) => sum + usd, 0),
      unconfirmedUsd: its.reduce((sum, { unconfirmedUsd }) => sum + unconfirmedUsd, 0),
    }),
  );
}

export function describeMissingService({ service, pool }: RequiredService): string {
  if (pool === undefined) return `No ${service} is running. Start one: errand serve ${service}`;
  return `The pool ${pool} has no worker. Start one: errand serve worker --pool ${pool}`;
}

export function statusOf(run: Run, { outcome, phase }: Agent): string {
  if (outcome) return outcome === "cancelled" ? outcome : outcome.status;
  const status = run.ended?.ending.status;
  if (status) return status === "accepted" || status === "unchecked" ? "done" : status;
  return phase === "leased" ? "running" : phase === "queued" ? "queued" : "waiting";
}

/** In a cascade, a person's message goes to both models, and only the last to work needs to read it. */
function warningsOfMessages(run: Run): string[] {
  if (!run.ended || !isFinal(run.ended.ending)) return [];
  const root = agentOf(run, ROOT_AGENT);
  const { unread } = (root.epoch === 0 && root.children.find(({ role }) => role === "first-tier")) || root;
  return unread
    .filter(({ sender }) => sender === "person")
    .map(({ from, text }) => `The run ended before it read this message from ${from}: ${text}`);
}

function warningsOfReuse({ reuse: { problem, blanks = [] } }: Run): string[] {
  if (problem) return [`No script was kept. ${problem}`];
  if (blanks.length === 0) return [];
  return [
    `The saved script found no ${blanks.join(" or ")}, which other inputs have had. ` +
      "If this one has too, the script is stale: add a check that asks for it.",
  ];
}

/** A field that the warning on reuse names is not named again. */
function warningsOfOutput({ ended, reuse: { blanks = [] } }: Run): string[] {
  if (ended?.ending.status !== "accepted") return [];
  const { emptyOutput, emptyFields } = ended.ending;
  return describeEmptiness({ emptyOutput, emptyFields: emptyFields?.filter((field) => !blanks.includes(field)) });
}

function warningsOf({ id, outcome, isStopped, leftRecordingAt, context, epoch, keptSteps }: Agent): string[] {
  if (keptSteps > 0 && epoch === 0) return [];
  const warnings = [];
  if (leftRecordingAt !== undefined) {
    warnings.push(`${id} left the recording at step ${leftRecordingAt}: it was not sent what the recorded model was.`);
  }
  if (context.summaryProblem) warnings.push(`A summary for ${id} was not used. ${context.summaryProblem}`);
  if (typeof outcome === "object" && outcome.byHost && !isStopped)
    warnings.push(`${id} was ended by the host. ${outcome.summary}`);
  return warnings;
}
