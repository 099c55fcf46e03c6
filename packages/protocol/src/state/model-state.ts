// Which model an agent calls. The model changes only between two leases, so an attempt's epoch tells its model.
import type { Switched } from "../stored/entries.ts";
import { type Model, modelName, withFallbacks } from "../stored/model.ts";
import { judgeModelOf } from "../stored/model-assignments.ts";
import { noTokens } from "../stored/money.ts";
import { auditOf } from "../stored/output.ts";
import type { Plan } from "../stored/plan.ts";
import { type Agent, type ModelBill, modelOf, publicRoleOf, type Run } from "./state.ts";

export function summarizerIn({ lineup }: Plan, agent: Pick<Agent, "role">): Model | undefined {
  const role = publicRoleOf(agent);
  return role === "judge" ? undefined : lineup.summarizers?.[role];
}

/** The models that an agent may call, in order of preference. */
export function modelsFor({ plan }: Run, agent: Agent, isSummary: unknown): Model[] {
  const { lineup, rows, output } = plan;
  const pooled = lineup.pools.find(({ name }) => name === agent.pool)?.model;
  const own = pooled ?? judgeModelOf(lineup, agent.rubric ?? {});
  const models = withFallbacks((isSummary ? summarizerIn(plan, agent) : undefined) ?? own);
  // A model that audited its own answers would prove nothing.
  const audited = rows && agent.role === "row" && !pooled && output && auditOf(output) && lineup.pools[0]?.model;
  const isAudited = ({ model }: Model): boolean =>
    !!audited && withFallbacks(audited).some((one) => one.model === model);
  return models.filter((model, index) => index === 0 || !isAudited(model));
}

/** The model that an attempt went to. An attempt's id is `AGENT/EPOCH/COUNT`. */
export function modelOfAttempt(agent: Agent, { attempt, summary }: { attempt?: string; summary?: unknown }): Model {
  const former = agent.formerModels.find(({ until }) => Number(attempt?.split("/")[1]) < until);
  return modelOf(former ?? agent, summary);
}

export function noteSwitch(run: Run, agent: Agent, { position, from, to, cause, detail, summary }: Switched): void {
  const next = modelsFor(run, agent, summary)[position];
  if (!next) throw new Error(`${agent.id} has no model at position ${position}.`);
  if (cause === "request" || (cause === "outage" && agent.failures.length > 0))
    agent.passedOver.push({ model: modelOf(agent, summary), cause });
  const change = `${to.name} stood in for ${from.name}`;
  if (cause !== "preferred" && !run.fallbacks.has(change)) run.fallbacks.set(change, `${change}, which ${detail}`);
  agent.formerModels.push({ until: agent.epoch + 1, model: agent.model, summarizer: agent.summarizer });
  agent.failures = [];
  agent.retryAt = 0;
  if (summary) {
    agent.summarizer = next;
    return;
  }
  agent.model = next;
  // Another model has another tokenizer, window and cache.
  agent.measured = undefined;
  agent.context.lastRequest = undefined;
  agent.context.overflowed = false;
}

export function billOf({ bills }: Agent, model: Model): ModelBill {
  const bill = bills.get(modelName(model)) ?? { steps: 0, spent: 0, unconfirmed: 0, reserved: 0, tokens: noTokens() };
  bills.set(modelName(model), bill);
  return bill;
}

/** The models that answered in the strong model's place in a table, unless that was only the run's first parent model. */
export function auditorsOf(run: Run): string[] | undefined {
  const names = rowModelsOf(run, false);
  return names.values().some((name) => name !== modelName(run.firstParentModel)) ? [...names] : undefined;
}

/** Whether a model has audited answers of its own, as when the parent and the workers are given the same model. */
export function isSelfAudited(run: Run): boolean {
  const audited = rowModelsOf(run, true);
  return [...rowModelsOf(run, false)].some((name) => audited.has(name));
}

function rowModelsOf({ agents }: Run, isPooled: boolean): Set<string> {
  const askers = agents.values().filter(({ role, pool }) => role === "row" && (pool !== undefined) === isPooled);
  return new Set(askers.flatMap(({ bills }) => [...bills].flatMap(([name, { steps }]) => (steps ? name : []))));
}
