import type { RunHandle } from "./run.ts";

/** @returns why the run was not cancelled, if it was over before the cancel came */
export async function cancelRun(run: RunHandle): Promise<string | undefined> {
  await run.cancel();
  await run.settled();
  const status = run.state.ended?.ending.status;
  return status === "cancelled" ? undefined : `Run ${run.id} was already over (${status}), so it stays so.`;
}
