import type { EventOf } from "../stored/events.ts";
import { judgeModelOf } from "../stored/model-assignments.ts";
import { draftOf, reviewsOf } from "../stored/output.ts";
import { fetchesOf } from "./external-state.ts";
import { type Agent, agentOf, type Run } from "./state.ts";

/** Where a judge finds an output that has the name of an input. */
const OUTPUT_FOLDER = ".output/";

export function startReview(run: Run, author: Agent, event: EventOf<"review.started">): void {
  const { key, candidate, index } = event;
  author.candidates.delete(key);
  author.review = { key, candidate, index };

  const { output, inputs, goal, lineup } = run.plan;
  const check = reviewsOf(output)[index];
  if (event.judge === undefined || !output || check?.kind !== "rubric") return;
  const judge = agentOf(run, event.judge);
  // The judge gets the inputs as the run got them, whatever the author has done to its own copies.
  for (const [path, ref] of inputs) judge.workspace.set(path, ref);
  for (const { path, file } of fetchesOf(run)) if (path && file) judge.workspace.set(path, file);
  const draft = draftOf(output.file);
  const path = judge.workspace.has(draft) ? OUTPUT_FOLDER + draft : draft;
  judge.workspace.set(path, candidate.file);
  judge.rubric = { criteria: check.criteria, path, author: author.id, model: check.model };
  judge.model = judgeModelOf(lineup, check);
  judge.brief = { task: goal };
  judge.task = `Judge ${output.file}`;
}
