import { hasEarlierOutput } from "@errand/app/difference";
import { type Raise, raiseFor } from "@errand/app/limits";
import type { Moment, Trace } from "@errand/app/watch/trace";
import { isFinal, type RunSummary, summarize } from "@errand/protocol";
import { type Item, itemOf } from "./inbox.ts";

/** What stands above every page of a run. */
export interface HeadView extends Omit<RunSummary, "agents" | "answer" | "inbox"> {
  inbox: Item[];
  goal: string;
  isOver: boolean;
  hasOutput: boolean;
  /** It has a parent, from whose steps another run can go on. */
  hasParent: boolean;
  /** Its output can be compared with an earlier run's. */
  hasDifference: boolean;
  /** Why it is about to stop. */
  stopping: string | undefined;
  /** What the validator last found wrong, when that is what ended it. */
  problems: string[];
  raise: Omit<Raise, "isMetBy"> | undefined;
  /** When it was last resumed, if no model has replied since. */
  resumedInVainAt: number | undefined;
  /** Resumed alone, it would be under the same budget as its batch gave it before. */
  needsBatch: boolean;
  replayNote: string | undefined;
}

export function headView({ state: run, moments }: Trace): HeadView {
  const { agents: _agents, answer: _answer, ...summary } = summarize(run, Date.now());
  const judged = summary.status === "rejected" && moments.findLast(({ event }) => event.type === "candidate.judged");
  const verdict = judged && "verdict" in judged.event ? judged.event.verdict : undefined;
  return {
    ...summary,
    inbox: summary.inbox.map(itemOf),
    goal: run.plan.goal,
    hasOutput: run.plan.output !== undefined,
    hasParent: !run.plan.rows,
    hasDifference: hasEarlierOutput(run),
    isOver: run.ended !== undefined && isFinal(run.ended.ending),
    stopping: run.stopping?.detail,
    problems: verdict?.kind === "failed" ? verdict.problems.filter((line) => !summary.detail?.includes(line)) : [],
    raise: raiseFor(run),
    resumedInVainAt: summary.status === "stopped" ? fruitlessResume(moments) : undefined,
    needsBatch: summary.reason === "budget" && run.batch?.nanos !== undefined,
    replayNote: run.plan.replay?.note,
  };
}

function fruitlessResume(moments: Moment[]): number | undefined {
  const last = moments.findLast(({ event }) => event.type === "run.resumed" || event.type === "model.replied");
  return last?.event.type === "run.resumed" ? last.at : undefined;
}
