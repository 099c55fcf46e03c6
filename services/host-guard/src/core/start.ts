import {
  CASCADE_KEY,
  isRecursive,
  mayDelegate,
  newRowsState,
  type Plan,
  RecursiveTool,
  ROOT_AGENT,
  type Run,
  shareOf,
  ToolName,
  tallyKey,
} from "@errand/protocol";
import type { Decision } from "./decision.ts";

const FIRST_TIER_ID = "w1";

export function* start(plan: Plan): Decision<"done"> {
  yield { type: "run.started", plan };
  yield { type: "agent.created", agent: ROOT_AGENT, role: "parent", ...rootGrant(plan) };
  if (plan.rows) yield { type: "rows.queued", key: tallyKey(newRowsState()) };
  else if (plan.reuse === undefined) yield* startModel(plan);
  else yield { type: "reuse.queued" };
  return "done";
}

export function rootGrant(plan: Plan): { tools: string[]; skills: string[] | undefined } {
  const withheld: ToolName[] = ["report"];
  if (!plan.output) withheld.push("submit");
  if (!mayDelegate(plan)) withheld.push("delegate");
  if (!plan.skills?.length) withheld.push("load_skill");
  const users = (plan.tools ?? []).map(({ name }) => name);
  const usual = ToolName.options.filter((tool) => !withheld.includes(tool) && !users.includes(tool));
  return {
    tools: [...usual, ...(isRecursive(plan) ? RecursiveTool.options : []), ...users],
    skills: plan.skills?.map(({ name }) => name),
  };
}

function* startModel(plan: Plan): Decision {
  const firstTier = yield* briefFirstTier(plan);
  yield { type: "agent.queued", ...(firstTier ?? { agent: ROOT_AGENT }) };
}

/** Creates the agent that tries first, if the run is a cascade. */
export function* briefFirstTier(plan: Plan): Decision<{ agent: string; pool: string } | undefined> {
  const pool = plan.strategy === "cascade" ? plan.lineup.pools[0]?.name : undefined;
  if (pool === undefined) return undefined;
  const { tools, skills } = rootGrant(plan);
  const { nanos, steps, timeMs } = shareOf(plan);
  const agent = FIRST_TIER_ID;
  yield {
    type: "agent.created",
    agent,
    role: "first-tier",
    parent: ROOT_AGENT,
    pool,
    tools: tools.filter((tool) => tool !== "delegate"),
    skills,
  };
  yield {
    type: "agent.briefed",
    agent,
    key: CASCADE_KEY,
    brief: { task: plan.goal },
    allowance: { nanos, steps, timeMs },
  };
  return { agent, pool };
}

/** A run that no saved script served tries the new scripts, or takes its turn to write a script. */
export function* afterMiss(run: Run, next: "try" | "write"): Decision {
  if (run.ended || run.reuse.phase !== "missed") return;
  if (next === "try") return yield { type: "reuse.queued" };
  yield { type: "reuse.forgone" };
  yield* startModel(run.plan);
}
