// The checks that a model or a person decides. A review can refuse a candidate, but never accept it: a candidate that
// passes its last review goes back to the validator.
import {
  type Agent,
  agentOf,
  type Candidate,
  clip,
  draftOf,
  type Grade,
  REUSE_KEY,
  type Response,
  ROOT_AGENT,
  type Run,
  reviewsOf,
  type ToolName,
  VERDICT_TOOL,
} from "@errand/protocol";
import { type Decision, Forbidden } from "./decision.ts";
import { ask, release, wake } from "./lifecycle.ts";
import { reject } from "./repairs.ts";
import { briefFirstTier } from "./start.ts";

const JUDGE_TOOLS: (ToolName | typeof VERDICT_TOOL)[] = ["list_files", "read_file", "search", "view", VERDICT_TOOL];
const REASON_MAX = 1000;

export const judgesOf = (run: Run): Agent[] => agentOf(run, ROOT_AGENT).children.filter(({ role }) => role === "judge");

/**
 * Sends a candidate to its next review.
 * @returns false if the candidate has passed every review
 */
export function* startNextReview(run: Run, author: Agent, key: string, candidate: Candidate): Decision<boolean> {
  const { output } = run.plan;
  const index = author.review ? author.review.index + 1 : 0;
  const check = reviewsOf(output)[index];
  if (!output || !check) return false;
  const started = { type: "review.started", agent: author.id, key, candidate, index } as const;
  if (check.kind === "rubric") {
    const judge = `judge${judgesOf(run).length + 1}`;
    // A judge has none of the user's tools, even one that has taken the name `view`.
    const tools = JUDGE_TOOLS.filter((tool) => tool !== "view" || !run.plan.tools?.some(({ name }) => name === tool));
    yield { type: "agent.created", agent: judge, role: "judge", parent: ROOT_AGENT, tools };
    yield { ...started, judge };
    yield* wake(run, agentOf(run, judge));
  } else {
    const call = { agent: author.id, key: `${key}/review${index}` };
    const { hash, size } = candidate.file;
    yield started;
    yield { type: "call.requested", ...call, request: { kind: "review" } };
    yield* ask(run, call, {
      kind: "review",
      question: check.question,
      output: { file: draftOf(output.file), hash, size },
    });
  }
  return true;
}

/** Takes a judge's verdict. */
export function* grade(run: Run, judge: Agent, grades: Grade[], now: number): Decision {
  const { rubric } = judge;
  if (rubric?.criteria.length !== grades.length)
    throw new Forbidden("A verdict is a judge's, and grades each criterion.");
  yield* release(run, judge, "ended");
  yield { type: "review.graded", agent: judge.id, criteria: grades };
  const problems = grades.flatMap(({ pass, reason }, index) =>
    pass
      ? []
      : `The judge failed it on "${rubric.criteria[index]}": ${clip(reason, REASON_MAX) || "it gave no reason."}`,
  );
  yield* conclude(run, agentOf(run, rubric.author), problems, now);
}

/** Takes a person's response to a review. */
export function* signOff(run: Run, author: Agent, { verb, text }: Response, now: number): Decision {
  const problem = `A person refused it${text?.trim() ? `. Their reason: ${text}` : ", and gave no reason."}`;
  yield* conclude(run, author, verb === "approve" ? [] : [problem], now);
}

function* conclude(run: Run, author: Agent, problems: string[], now: number): Decision {
  if (!author.review) throw new Error(`${author.id} has nothing under review.`);
  const { key, candidate } = author.review;
  if (problems.length === 0) {
    if (!(yield* startNextReview(run, author, key, candidate)))
      yield { type: "candidate.queued", agent: author.id, key, candidate };
    return;
  }
  if (key === REUSE_KEY) {
    yield { type: "reuse.refused", problems };
    yield* briefFirstTier(run.plan);
  } else {
    yield* reject(run, author, key, { kind: "failed", problems }, now);
  }
  for (const agent of run.agents.values()) yield* wake(run, agent);
}
