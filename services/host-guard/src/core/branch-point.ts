import { isDeepStrictEqual } from "node:util";
import {
  agentOf,
  type Commit,
  count,
  type Event,
  fold,
  isEntry,
  type Origin,
  type Plan,
  ROOT_AGENT,
  type Run,
  UsageError,
} from "@errand/protocol";

/** A run's events up to the end of one of its parent's steps, and its state there. Before step 1 there are no events. */
export interface BranchPoint {
  state: Run;
  events: Event[];
}

/**
 * Refuses a run that cannot be gone on from, or a step that it has not finished.
 * @param step undefined for a follow-up, which keeps all the steps
 */
export function checkBranch(run: Run, step: number | undefined): void {
  const { id, plan, ended } = run;
  if (plan.rows) {
    throw new UsageError(
      `Run ${id} answered rows, so it has no parent to go on from. Give its output to another task, with --input NAME=run:${id}.`,
    );
  }
  const { steps, openCalls } = agentOf(run, ROOT_AGENT);
  if (step !== undefined && step > steps)
    throw new UsageError(`The parent of run ${id} has taken ${count(steps, "step")}. Give a step from 0 to ${steps}.`);
  if (step !== undefined && (step < steps || openCalls.length === 0)) return;
  const what = step === undefined ? `Run ${id}` : `Step ${step} of run ${id}`;
  if (!ended) throw new UsageError(`${what} is still running. \`errand resume ${id}\` waits for its end.`);
  if (ended.ending.status === "waiting")
    throw new UsageError(`${what} waits for a person. Respond to what \`errand inbox\` lists, or cancel the run.`);
}

/** A step ends with the results of its reply's calls, so any other entry or a request opens the next step. */
const opensStep = (event: Event): boolean =>
  (isEntry(event) || event.type === "attempt.reserved") && event.agent === ROOT_AGENT && event.type !== "tool.answered";

/** @param step undefined for the whole run */
function findBranchPoint(id: string, commits: Commit[], step: number | undefined): BranchPoint {
  let state: Run | undefined;
  const events: Event[] = [];
  for (const { at, events: next } of commits) {
    for (const event of next) {
      if (state && step === 0) return { state, events: [] };
      if (state && opensStep(event) && agentOf(state, ROOT_AGENT).steps === step) return { state, events };
      state = fold(id, state, event, at);
      events.push(event);
    }
  }
  if (!state) throw new UsageError(`There is no run ${id}.`);
  return { state, events };
}

export interface EarlierRun {
  run: Run;
  point: BranchPoint;
  kind: Origin["kind"];
}

/** @param step undefined for a follow-up */
export function earlierRun(id: string, commits: Commit[], step: number | undefined): EarlierRun {
  const whole = findBranchPoint(id, commits, undefined);
  checkBranch(whole.state, step);
  return step === undefined
    ? { run: whole.state, point: whole, kind: "continue" }
    : { run: whole.state, point: findBranchPoint(id, commits, step), kind: "fork" };
}

export function withOrigin(plan: Plan, { run, point, kind }: EarlierRun): Plan & { from: Origin } {
  const { id, plan: old, ended } = run;
  const accepted = ended?.ending.status === "accepted" &&
    old.output && { name: old.output.file, file: ended.ending.file };
  const asked = ({ output }: Plan): unknown => output && JSON.parse(JSON.stringify(output));
  const from: Origin = {
    kind,
    run: id,
    step: point.state.agents.get(ROOT_AGENT)?.steps ?? 0,
    session: kind === "continue" ? (old.from?.session ?? id) : undefined,
    hiddenIn: old.from?.hiddenIn ?? id,
    output: accepted || old.from?.output,
    hasOtherOutput: !isDeepStrictEqual(asked(plan), asked(old)),
  };
  // A run with no memory of its own still has the old memory's files, as plain files.
  return { ...plan, from, memories: plan.memories ?? old.memories };
}
