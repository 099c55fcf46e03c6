import { agentOf, type Command, ROOT_AGENT, type Run, tallyKey } from "@errand/protocol";
import type { Decision } from "./decision.ts";
import { end, wake } from "./lifecycle.ts";

export const isTallying = (run: Run, key: string): boolean =>
  !run.ended && run.rows.isTallying && key === tallyKey(run.rows);

/** Takes the validator's account of a round. The joined table then goes the way of any other submitted output. */
export function* tally(run: Run, { key, next, ...account }: Command<"tally">, now: number): Decision<"done"> {
  if (!isTallying(run, key)) return "done";
  yield { type: "rows.checked", ...account };
  if ("round" in next) {
    yield { type: "rows.asked", round: next.round };
    yield* wake(run, agentOf(run, ROOT_AGENT));
  } else if ("table" in next) {
    const candidate = { mode: "submit", path: run.plan.output?.file ?? "", file: next.table } as const;
    yield { type: "candidate.queued", agent: ROOT_AGENT, key: `${key}/table`, candidate };
  } else {
    yield* end(run, { status: "rejected", reason: "rows", detail: next.refusal }, now);
  }
  return "done";
}
