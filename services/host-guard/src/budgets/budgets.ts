import type { Nanos, Run } from "@errand/protocol";

/** A purse that a run spends from. Without a `limit` it is only counted, in case it is given one later. */
export interface Budget {
  purse: string;
  limit: Nanos | undefined;
  /** As in "of the batch's $5.00", and what gets a run past it. */
  owner: string;
  fix: string;
}

/** A replay spends nothing, so it is no part of a day. */
export function budgetsOf({ batch, budgets, plan }: Run, now: number): Budget[] {
  const day = new Date(now).toISOString().slice(0, 10);
  const ofDay = {
    purse: day,
    limit: budgets.dayNanos,
    owner: "the day's",
    fix: "Raise budget.day in the config, or wait for midnight UTC.",
  };
  const ofBatch = batch && {
    purse: batch.id,
    limit: batch.nanos,
    owner: "its batch's",
    fix: `Raise that with \`errand resume ${batch.id} --budget USD\`.`,
  };
  return [...(ofBatch ? [ofBatch] : []), ...(plan.replay ? [] : [ofDay])];
}
