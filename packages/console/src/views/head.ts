import { hasEarlierOutput } from "@errand/app/difference";
import { type Raise, raiseFor } from "@errand/app/limits";
import type { Moment, Trace } from "@errand/app/watch/trace";
import { isFinal, type Run, type RunSummary, summarize } from "@errand/protocol";
import { type Item, itemOf } from "./inbox.ts";
import { outputOf, type Version } from "./versions.ts";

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
  /** The file that has those problems. */
  refused: Version | undefined;
  /** The agent that a reader most likely wants. Undefined until a model has been called. */
  lead: string | undefined;
  /** It has rules, which can be restated to its agents. */
  hasRules: boolean;
  raise: Omit<Raise, "isMetBy"> | undefined;
  /** When it was last resumed, if no model has replied since. */
  resumedInVainAt: number | undefined;
  /** Resumed alone, it would be under the same budget as its batch gave it before. */
  needsBatch: boolean;
  replayNote: string | undefined;
}

export function headView(trace: Trace): HeadView {
  const { state: run, moments } = trace;
  const { agents: _agents, answer: _answer, ...summary } = summarize(run, Date.now());
  const judged = summary.status === "rejected" && moments.findLast(({ event }) => event.type === "candidate.judged");
  const verdict = judged && "verdict" in judged.event ? judged.event.verdict : undefined;
  return {
    ...summary,
    inbox: summary.inbox.map(itemOf),
    goal: run.plan.goal,
    hasOutput: run.plan.output !== undefined,
    hasParent: !run.plan.rows,
    hasDifference: hasEarlierOutput(run) && !run.plan.output?.changes,
    isOver: run.ended !== undefined && isFinal(run.ended.ending),
    stopping: run.stopping?.detail,
    problems: verdict?.kind === "failed" ? verdict.problems.filter((line) => !summary.detail?.includes(line)) : [],
    refused: summary.status === "rejected" && summary.reason !== "rows" ? outputOf(trace) : undefined,
    lead: leadOf(run),
    hasRules: run.rules.text !== undefined,
    raise: raiseFor(run),
    resumedInVainAt: summary.status === "stopped" ? fruitlessResume(moments) : undefined,
    needsBatch: summary.reason === "budget" && run.batch?.nanos !== undefined,
    replayNote: run.plan.replay?.note,
  };
}

/** The parent if it has worked. In a cascade the parent may never be called, and with `rows` it never is. */
function leadOf({ agents }: Run): string | undefined {
  const all = [...agents.values()];
  return (all.find(({ steps }) => steps > 0) ?? all.find(({ epoch }) => epoch > 0))?.id;
}

function fruitlessResume(moments: Moment[]): number | undefined {
  const last = moments.findLast(({ event }) => event.type === "run.resumed" || event.type === "model.replied");
  return last?.event.type === "run.resumed" ? last.at : undefined;
}
