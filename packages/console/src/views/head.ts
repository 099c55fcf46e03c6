import {
  activeMs,
  agentOf,
  committed,
  isFinal,
  ROOT_AGENT,
  type Run,
  type RunSummary,
  summarize,
  type Trace,
  toUsd,
} from "@errand/client";

const MINUTE_MS = 60_000;

/** The limit that a run has met, and a value that would get it further. Time is in minutes. */
export interface Raise {
  limit: "usd" | "steps" | "time" | "repairs";
  now: number;
  suggested: number;
}

/** What stands above every page of a run. */
export interface HeadView extends Omit<RunSummary, "agents" | "answer"> {
  goal: string;
  isOver: boolean;
  /** Why it is about to stop. */
  stopping: string | undefined;
  /** What the validator last found wrong, when that is what ended it. */
  problems: string[];
  raise: Raise | undefined;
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
    goal: run.plan.goal,
    isOver: run.ended !== undefined && isFinal(run.ended.ending),
    stopping: run.stopping?.detail,
    problems: verdict?.kind === "failed" ? verdict.problems.filter((line) => !summary.detail?.includes(line)) : [],
    raise: raiseFor(run, summary.reason),
    needsBatch: summary.reason === "budget" && run.batch?.nanos !== undefined,
    replayNote: run.plan.replay?.note,
  };
}

function raiseFor(run: Run, reason: string | null): Raise | undefined {
  const { nanos, steps, timeMs, repairs } = run.limits;
  switch (reason) {
    case "usd": {
      const used = toUsd(committed(agentOf(run, ROOT_AGENT).family));
      return { limit: "usd", now: toUsd(nanos), suggested: Math.max(2 * toUsd(nanos), Math.ceil(used + 0.5)) };
    }
    case "steps":
      return { limit: "steps", now: steps, suggested: Math.max(2 * steps, 25) };
    case "time": {
      const suggested = Math.max(Math.ceil((timeMs + activeMs(run, 0)) / MINUTE_MS), 5);
      return { limit: "time", now: timeMs / MINUTE_MS, suggested };
    }
    case "repairs":
      return { limit: "repairs", now: repairs, suggested: run.failedSubmits + 2 };
    default:
      return undefined;
  }
}
