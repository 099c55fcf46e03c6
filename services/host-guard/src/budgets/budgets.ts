import type { Nanos, Run } from "@errand/protocol";

/** A budget that a run spends from. Without a `limit`, spending is only counted, in case a limit is set later. */
export interface Budget {
  ledger: string;
  limit: Nanos | undefined;
  /** For messages: whose budget this is, as in "the day's", and how to get past its limit. */
  owner: string;
  fix: string;
}

/** The budgets of a run's batch, of its token and of the day. A replay spends nothing, so it does not count towards the day. */
export function budgetsOf({ batch, caller, budgets, plan }: Run, now: number): Budget[] {
  const day = new Date(now).toISOString().slice(0, 10);
  const ofDay = {
    ledger: day,
    limit: budgets.dayNanos,
    owner: "the day's",
    fix: "Raise budget.day in the config, or wait for midnight UTC.",
  };
  const ofBatch = batch && {
    ledger: batch.id,
    limit: batch.nanos,
    owner: "its batch's",
    fix: `Raise that with \`errand resume ${batch.id} --budget USD\`.`,
  };
  const ofToken = caller && {
    ledger: `${day} ${caller.token}`,
    limit: caller.dayNanos,
    owner: "its token's daily",
    fix: `Wait for midnight UTC, or have api.tokens.${caller.token}.budget.day raised in the config.`,
  };
  return [...(ofBatch ? [ofBatch] : []), ...(ofToken ? [ofToken] : []), ...(plan.replay ? [] : [ofDay])];
}
