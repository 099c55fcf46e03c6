import { applySetting, explain, loadConfig } from "@errand/client";
import { type Limits, type Run, summarize, TaskLimits, UsageError, withLimits } from "@errand/protocol";
import { z } from "zod";
import { needsOf, requireSecrets } from "../needs.ts";
import { remoteAddress, Session } from "../session.ts";
import { renderReport } from "../view/report.ts";
import { print, printJson, warn } from "../view/terminal.ts";
import { checkDestinations, type FollowFlags, follow } from "./follow.ts";

/** `errand resume`. It also follows a run that is still running, and reports one that is over. */
export async function resume(id: string, flags: FollowFlags & { set?: string[]; config?: string }): Promise<number> {
  const changes = readLimits(flags.set ?? []);
  const loaded = await loadConfig(flags.config);
  const config = loaded?.config ?? {};
  await using opened = await Session.openRun(id);
  const { session, run } = opened;
  const { plan } = run.state;
  const limits = withLimits(run.state.limits, changes);
  checkDestinations(flags, plan.output?.file);

  const obstacle = obstacleTo(run.state, limits, flags.set !== undefined);
  if (obstacle) warn(obstacle);
  const goesOn = !run.state.ended || !obstacle;
  if (goesOn && !remoteAddress()) {
    const needs = needsOf(plan, config);
    await requireSecrets(plan, needs, undefined);
    await session.provide(needs);
  }
  return await follow(async () => {
    if (goesOn) await run.resume(limits, config);
    return flags.detach ? session.client.get(run.id) : run;
  }, flags);
}

function readLimits(settings: string[]): TaskLimits | undefined {
  const written = {};
  for (const setting of settings) {
    if (applySetting(written, setting)[0] === "limits") continue;
    throw new UsageError(`--set ${setting}: only limits can change once a run has started, as in --set limits.usd=2.`);
  }
  const result = explain(z.object({ limits: TaskLimits.optional() }), written);
  if ("value" in result) return result.value.limits;
  throw new UsageError(result.problems.map(({ at, message }) => `--set ${at.join(".")}: ${message}`).join("\n"));
}

function obstacleTo({ id, ended, failedSubmits }: Run, limits: Limits, hasSettings: boolean): string | undefined {
  const status = ended?.ending.status;
  if (!status)
    return hasSettings ? `Run ${id} is running, so its limits stay as they are. Stop it with Ctrl-C first.` : undefined;
  if (status !== "stopped" && status !== "rejected")
    return `Run ${id} is over (${status}), so there is nothing to resume.`;
  return failedSubmits > limits.repairs ? `Run ${id} has no repairs left. Raise limits.repairs.` : undefined;
}

/** `errand cancel` */
export async function cancel(id: string, { json }: { json?: boolean }): Promise<number> {
  await using opened = await Session.openRun(id);
  const { session, run } = opened;
  // Output that was being saved when the stack went down must be seen through by a validator.
  if (run.state.committing) await session.provide(needsOf(run.state.plan, {}));
  await run.cancel();
  await run.settled();
  const summary = summarize(run.state, Date.now());
  if (summary.status !== "cancelled") warn(`Run ${run.id} was already over (${summary.status}), so it stays so.`);
  if (json) printJson(summary);
  else print(renderReport(run.state, summary));
  return 0;
}
