import {
  type Answer,
  agentOf,
  type Candidate,
  type Command,
  isHidden,
  limitsOf,
  madeCalls,
  type Output,
  REUSE_KEY,
  type Run,
  readsSources,
  rowsToExamine,
} from "@errand/protocol";
import { type Decision, Forbidden } from "./decision.ts";
import { mustReadFirst, overtaken } from "./delivery.ts";
import { admit } from "./leases.ts";
import { end, release, requeue, stop, wake } from "./lifecycle.ts";
import { reject } from "./repairs.ts";
import { startNextReview } from "./review.ts";
import { isTallying } from "./tally.ts";

export function* judge(run: Run, command: Command<"judge">, now: number): Decision<Answer<"judge">> {
  const { key, candidate } = command;
  const submits = "problem" in candidate || candidate.mode === "submit";
  const agent = yield* admit(run, command, submits ? "submit" : undefined);
  if (!agent) return "halt";
  if (!agent.verdicts.has(key)) {
    if ("problem" in candidate) {
      yield* reject(run, agent, key, { kind: "failed", problems: [candidate.problem] }, now);
    } else if (submits && agent.openCalls[0] === "submit" && mustReadFirst(run, agent)) {
      yield { ...overtaken("submit"), agent: agent.id };
      yield* requeue(run, agent);
    } else {
      yield { type: "candidate.queued", agent: agent.id, key, candidate };
      yield* release(run, agent, "parked");
    }
  }
  const verdict = agent.verdicts.get(key);
  return verdict && agent.phase === "leased"
    ? { verdict, repairsLeft: limitsOf(run, agent).repairs - run.failedSubmits }
    : "halt";
}

/** The candidate that waits for a verdict. A stopped run has none, and `resume` queues its candidates again. */
function pending(run: Run, { agent, key }: Command<"examine">): Candidate | undefined {
  return run.ended ? undefined : agentOf(run, agent).candidates.get(key);
}

const isTrying = (run: Run, { key }: { key: string }): boolean =>
  (key === REUSE_KEY && !run.ended && run.reuse.phase === "trying") || isTallying(run, key);

export function* examine(run: Run, command: Command<"examine">): Decision<Answer<"examine">> {
  const candidate = pending(run, command);
  const { output, inputs, mounts, sandboxMs, reuse: name, skills = [] } = run.plan;
  const standard = candidate ? standardFor(run, candidate) : isTrying(run, command) && output;
  if (!standard) return "halt";
  if (candidate) yield { type: "candidate.examined", ...command };
  // A run's id is not enough, because the same --id in another home gives the same id, and the database may be shared.
  const receipt = [run.id, run.startedAt, command.key].join("/");
  return {
    candidate,
    output: standard,
    inputs,
    mounts,
    sandboxMs,
    hiddenIn: run.plan.from?.hiddenIn,
    toolCalls: standard.checks.some(readsSources) || run.plan.web ? madeCalls(run) : undefined,
    committing: run.committing,
    receipt,
    rows: rowsToExamine(run),
    reuse:
      name === undefined ? undefined : { name, tried: run.reuse.tried, skills: skills.flatMap(({ files }) => files) },
  };
}

/** Only a submit meets the hidden checks, and always under the task's own schema. */
function standardFor({ plan: { output } }: Run, { mode, path, schema }: Candidate): Output {
  if (mode === "submit" && output) return output;
  if (schema !== undefined || !output) return { file: path, schema, checks: [] };
  return { ...output, checks: output.checks.filter((check) => !isHidden(check)) };
}

export function* miss(run: Run, command: Command<"miss">): Decision<"done"> {
  if (isTrying(run, { key: REUSE_KEY })) yield { type: "reuse.missed", ...command };
  return "done";
}

export function* commit(run: Run, { found, ...command }: Command<"commit">): Decision<Answer<"commit">> {
  if (found && isTrying(run, command)) yield { type: "reuse.passed", ...found };
  const candidate = pending(run, command);
  // Another validator may have been quicker, with another script.
  if (candidate?.mode !== "submit" || (found && found.candidate.file.hash !== candidate.file.hash)) return "halt";
  if (yield* startNextReview(run, agentOf(run, command.agent), command.key, candidate)) return "halt";
  if (!run.committing) yield { type: "candidate.committing", ...command };
  return "go";
}

export function* rule(
  run: Run,
  { verdict, script, workbook, ...command }: Command<"rule">,
  now: number,
): Decision<"done"> {
  const candidate = pending(run, command);
  if (verdict.kind === "broken" && isTrying(run, command))
    yield* stop(run, { reason: "validator", detail: verdict.message }, now);
  if (!candidate) return "done";
  const agent = agentOf(run, command.agent);
  const judged = { type: "candidate.judged", ...command, mode: candidate.mode, verdict } as const;
  if (candidate.mode === "check") {
    yield judged;
  } else if (verdict.kind === "passed") {
    if (!run.committing) throw new Forbidden("Output is accepted only after its commit has been recorded.");
    yield judged;
    if (script) yield { type: "script.judged", ...script };
    const { file, note } = candidate;
    const { kind: _, ...facts } = verdict;
    const reused = command.key === REUSE_KEY || undefined;
    yield* end(run, { status: "accepted", file: workbook ?? file, ...facts, note, reused }, now);
  } else if (verdict.kind === "broken") {
    yield judged;
    yield* stop(run, { reason: "validator", detail: verdict.message }, now);
  } else {
    yield* reject(run, agent, command.key, verdict, now);
  }
  yield* wake(run, agent);
  return "done";
}
