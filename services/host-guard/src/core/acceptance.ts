import {
  type Agent,
  type Answer,
  agentOf,
  type Candidate,
  type Command,
  count,
  isHidden,
  type Output,
  type Run,
  type Verdict,
} from "@errand/protocol";
import { type Decision, Forbidden } from "./decision.ts";
import { admit } from "./holding.ts";
import { end, release, stop, wake } from "./lifecycle.ts";

export function* judge(run: Run, command: Command<"judge">, now: number): Decision<Answer<"judge">> {
  const { key, candidate } = command;
  const submits = "problem" in candidate || candidate.mode === "submit";
  const agent = yield* admit(run, command, submits ? "submit" : undefined);
  if (!agent) return "halt";
  if (!agent.verdicts.has(key)) {
    if ("problem" in candidate) {
      yield* reject(run, agent, key, { kind: "failed", problems: [candidate.problem] }, now);
    } else {
      yield { type: "candidate.queued", agent: agent.id, key, candidate };
      yield* release(run, agent, "parked");
    }
  }
  const verdict = agent.verdicts.get(key);
  return verdict && agent.phase === "held" ? { verdict, repairsLeft: run.limits.repairs - run.failedSubmits } : "halt";
}

/** What waits for a verdict. While the run is stopped nothing does, and `resume` queues it again. */
function pending(run: Run, { agent, key }: Command<"examine">): Candidate | undefined {
  return run.ended ? undefined : agentOf(run, agent).candidates.get(key);
}

export function* examine(run: Run, command: Command<"examine">): Decision<Answer<"examine">> {
  const candidate = pending(run, command);
  if (!candidate) return "halt";
  yield { type: "candidate.examined", ...command };
  // A run's id is not enough: the same --id in another home gives the same one, and the database may be shared.
  const receipt = [run.id, run.startedAt, command.key, candidate.file.hash].join("/");
  return {
    candidate,
    output: standardFor(run, candidate),
    inputs: run.plan.inputs,
    committing: run.committing,
    receipt,
  };
}

/** Only a submit meets the hidden checks, and always under the task's own schema. */
function standardFor({ plan: { output } }: Run, { mode, path, schema }: Candidate): Output {
  if (mode === "submit" && output) return output;
  if (schema !== undefined || !output) return { file: path, schema, checks: [] };
  return { ...output, checks: output.checks.filter((check) => !isHidden(check)) };
}

export function* commit(run: Run, command: Command<"commit">): Decision<Answer<"commit">> {
  if (pending(run, command)?.mode !== "submit") return "halt";
  if (!run.committing) yield { type: "candidate.committing", ...command };
  return "go";
}

export function* rule(run: Run, { verdict, ...command }: Command<"rule">, now: number): Decision<"done"> {
  const candidate = pending(run, command);
  if (!candidate) return "done";
  const agent = agentOf(run, command.agent);
  const judged = { type: "candidate.judged", ...command, mode: candidate.mode, verdict } as const;
  if (candidate.mode === "check") {
    yield judged;
  } else if (verdict.kind === "passed") {
    if (!run.committing) throw new Forbidden("Output is accepted only after its commit has been recorded.");
    yield judged;
    yield* end(run, { status: "accepted", file: candidate.file, records: verdict.records, note: candidate.note }, now);
  } else if (verdict.kind === "broken") {
    yield judged;
    yield* stop(run, { reason: "validator", detail: verdict.message }, now);
  } else {
    yield* reject(run, agent, command.key, verdict, now);
  }
  yield* wake(run, agent);
  return "done";
}

function* reject(run: Run, agent: Agent, key: string, verdict: Verdict & { kind: "failed" }, now: number): Decision {
  yield { type: "candidate.judged", agent: agent.id, key, mode: "submit", verdict };
  if (run.failedSubmits <= run.limits.repairs) return;
  const detail = [`It still failed after ${count(run.limits.repairs, "repair")}:`, ...verdict.problems].join("\n");
  yield* end(run, { status: "rejected", reason: "repairs", detail }, now);
}
