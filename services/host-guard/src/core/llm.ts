// An `llm()` call is an agent with no tools and no files, so it is reserved, billed and recorded as any agent is.
import {
  type Agent,
  agentOf,
  type Brief,
  type Command,
  count,
  digest,
  LLM_CALLS_MAX,
  lineage,
  type Run,
} from "@errand/protocol";
import type { Decision } from "./decision.ts";
import { wake } from "./lifecycle.ts";

/** One reply, and two more to mend a reply that does not fit its schema. */
const STEPS = 3;

/** The call's id comes from its key and not from its turn, so a recording fits however the code's threads race. */
export function* startLlmCall(run: Run, parent: Agent, key: string, brief: Brief): Decision {
  const refused = objection(run, parent);
  if (refused) return yield { type: "delegation.refused", agent: parent.id, key, refused };
  const agent = `${parent.parent ? `${parent.id}.` : ""}llm.${digest(key).slice(0, 12)}`;
  const pool = run.plan.lineup.pools[0]?.name;
  yield { type: "agent.created", agent, role: "llm", parent: parent.id, pool, tools: ["report"] };
  const { task, prompt, schema } = brief;
  yield { type: "agent.briefed", agent, key, brief: { task, prompt, schema, files: [] }, allowance: { steps: STEPS } };
  yield* wake(run, agentOf(run, agent));
}

function objection(run: Run, parent: Agent): string | undefined {
  const { depth } = run.limits;
  if (lineage(parent).length > depth) return `The run's depth limit of ${depth} allows you no llm() calls.`;
  if (run.llmCalls < LLM_CALLS_MAX) return undefined;
  return `The run is at its limit of ${count(LLM_CALLS_MAX, "llm() call")}.`;
}

/** Whether a cell that is being run again asks for something new, and has passed over a call that it had made. */
export function hasDiverged({ delegations: made }: Agent, { cell, delegations }: Command<"delegate">): boolean {
  const known = delegations.filter(([key]) => made.has(key)).length;
  if (!cell || known === delegations.length) return false;
  return [...made.keys()].filter((key) => key.startsWith(`${cell.key}:`)).length > cell.earlier + known;
}
