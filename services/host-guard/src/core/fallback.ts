// Chooses among an agent's model and its fallbacks. A change of model ends the agent's lease, so that the next lease
// starts afresh with the new model's window, output cap and price.
import {
  type Agent,
  accountOf,
  type Model,
  modelName,
  modelOf,
  modelsFor,
  type Run,
  type Switched,
} from "@errand/protocol";
import type { Decision } from "./decision.ts";
import { release, wake } from "./lifecycle.ts";

/** Why the agent should keep away from a model for now, as the calls of all runs have shown. */
export type OutageOf = (model: Model) => string | undefined;

type Reason = Pick<Switched, "cause" | "detail">;

const nameOf = (model: Model): Switched["to"] => ({ name: modelName(model), account: accountOf(model) });

const candidatesFor = (run: Run, agent: Agent, isSummary: unknown): Model[] =>
  modelsFor(run, agent, isSummary).filter((one) => !agent.passedOver.some(({ model }) => model === one));

/**
 * Moves an agent to the first of its models that is in service. An agent that is retrying stays where it is until its
 * model is known to be out of service.
 */
export function* chooseModel(run: Run, agent: Agent, isSummary: unknown, outageOf: OutageOf): Decision {
  const candidates = candidatesFor(run, agent, isSummary);
  const [first] = candidates;
  // A resume has given the agent other models.
  if (first && !candidates.includes(modelOf(agent, isSummary)))
    yield* switchTo(run, agent, first, isSummary, { cause: "preferred" });
  const current = modelOf(agent, isSummary);
  const isRetrying = agent.failures.length > 0;
  if (candidates.length < 2 || (isRetrying && !outageOf(current))) return;
  const next = candidates.find((model) => !outageOf(model)) ?? (isRetrying ? current : first);
  if (!next || next === current) return;
  const isBetter = !isRetrying && candidates.indexOf(next) < candidates.indexOf(current);
  const reason: Reason = isBetter ? { cause: "preferred" } : { cause: "outage", detail: outageOf(current) };
  yield* switchTo(run, agent, next, isSummary, reason);
}

/** @returns whether the agent has another model to go on with, now that its tries of this model have run out */
export function* fallBack(run: Run, agent: Agent, isSummary: unknown, reason: Reason): Decision<boolean> {
  const [models, current] = [modelsFor(run, agent, isSummary), modelOf(agent, isSummary)];
  const others = candidatesFor(run, agent, isSummary).filter((model) => model !== current);
  const next = others.find((model) => models.indexOf(model) > models.indexOf(current)) ?? others[0];
  if (next) yield* switchTo(run, agent, next, isSummary, reason);
  return next !== undefined;
}

function* switchTo(run: Run, agent: Agent, model: Model, isSummary: unknown, reason: Reason): Decision {
  yield* release(run, agent, "switched");
  yield {
    type: "model.switched",
    agent: agent.id,
    position: modelsFor(run, agent, isSummary).indexOf(model),
    from: nameOf(modelOf(agent, isSummary)),
    to: nameOf(model),
    summary: isSummary && agent.summarizer ? true : undefined,
    ...reason,
  };
  yield* wake(run, agent);
}
