// A task with `rows` has no parent model. The validator plans each round of chunks, and the guard gives each chunk an agent.
import {
  type Agent,
  ANSWER_TOOL,
  type Failure,
  isForCheapModel,
  isWaiting,
  nameRows,
  type Run,
  type ToolName,
  tallyKey,
} from "@errand/protocol";
import type { Decision } from "./decision.ts";

/** The agents that are queued or at work at once. The others are created as these finish. */
const UNFINISHED_MAX = 1024;
/** A table's worker needs one reply, and may mend a call that could not be read. */
const TABLE_STEPS = 3;
/** If a model refuses so many chunks before it answers any, the fault is not in their rows. */
const REFUSED_CHUNKS_MAX = 8;
const WITHHELD: ToolName[] = ["submit", "check", "delegate"];

/** Starts the round's next chunks or, once all have come back, sends the round to the validator. */
export function* advanceRound(run: Run, root: Agent): Decision {
  const { rows: state, plan } = run;
  const { round } = state;
  const shared = plan.rows?.shared;
  while (round && root.delegations.size < UNFINISHED_MAX) {
    const chunk = round.chunks[state.started];
    if (!chunk) break;
    const { rows, file, note } = chunk;
    const agent = `w${root.children.length + 1}`;
    const pool = isForCheapModel(round.purpose) ? plan.lineup.pools[0]?.name : undefined;
    const usual = shared ? root.tools.filter((tool) => !WITHHELD.some((name) => name === tool)) : [];
    const grant = { tools: [...usual, ANSWER_TOOL], skills: root.skills };
    yield { type: "agent.created", agent, role: "row", parent: root.id, pool, ...grant };
    yield {
      type: "agent.briefed",
      agent,
      key: `${state.started}`,
      brief: { task: file ?? nameRows(rows), rows, context: note, files: file ? [file, ...(shared ?? [])] : [] },
      allowance: shared ? {} : { steps: TABLE_STEPS },
    };
    yield { type: "agent.queued", agent, pool };
  }
  if (!state.isTallying && !isWaiting(root)) yield { type: "rows.queued", key: tallyKey(state) };
}

/** Whether other chunks can fare better. If not, asking these rows again would only move their cost to the strong model. */
export function isAboutTheChunk({ parent, model }: Agent, { kind, isInvalid }: Failure): boolean {
  if (!isInvalid) return ["truncated", "malformed", "overflow", "refusal"].includes(kind);
  const agents = parent?.children ?? [];
  if (agents.findLast((other) => other.model === model && other.steps > 0)) return true;
  return (
    agents.filter((other) => other.model === model && other.failures.includes("fatal")).length < REFUSED_CHUNKS_MAX
  );
}
