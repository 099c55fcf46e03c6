import { type Agent, count, limitsOf, type Run, type Verdict } from "@errand/protocol";
import type { Decision } from "./decision.ts";
import { end, giveUpOn } from "./lifecycle.ts";

/** Refuses a submit, which uses a repair. An agent with no repair left is ended. No agent could repair a table of `rows`. */
export function* reject(
  run: Run,
  agent: Agent,
  key: string,
  verdict: Verdict & { kind: "failed" },
  now: number,
): Decision {
  yield { type: "candidate.judged", agent: agent.id, key, mode: "submit", verdict };
  if (run.plan.rows) {
    const detail = ["Every row has an answer, but the table fails:", ...verdict.problems].join("\n");
    return yield* end(run, { status: "rejected", reason: "table", detail }, now);
  }
  if (run.failedSubmits <= limitsOf(run, agent).repairs) return;
  if (agent.parent)
    return yield* giveUpOn(run, agent, `The validator refused its output ${count(run.failedSubmits, "time")}.`);
  const detail = [`It still failed after ${count(run.limits.repairs, "repair")}:`, ...verdict.problems].join("\n");
  yield* end(run, { status: "rejected", reason: "repairs", detail }, now);
}
