import { applySetting, explain, loadConfig, splitPair } from "@errand/client";
import { DEFAULT_LIMITS, Limits, type Run, summarize, TaskLimits, UsageError, withLimits } from "@errand/protocol";
import { z } from "zod";
import { needsOf, requireSecrets } from "../needs.ts";
import { remoteAddress, Session } from "../session.ts";
import { renderReport } from "../view/report.ts";
import { print, printJson, warn } from "../view/terminal.ts";
import { checkDestinations, type FollowFlags, follow } from "./follow.ts";

/** `errand resume`. It also follows a run that is still running, and reports one that is over. */
export async function resume(id: string, flags: FollowFlags & { set?: string[]; config?: string }): Promise<number> {
  const loaded = await loadConfig(flags.config);
  const config = loaded?.config ?? {};
  await using opened = await Session.openRun(id);
  const { session, run } = opened;
  const { plan } = run.state;
  const limits = (flags.set ?? []).reduce(applyLimit, run.state.limits);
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

/** The task's names for the limits that a run keeps in other units. */
const FIELDS: Record<string, string> = { usd: "nanos", time: "timeMs" };

/** A limit that is set to null goes back to its default. */
function applyLimit(limits: Limits, setting: string): Limits {
  const written = {};
  const [key, value] = splitPair("--set", "KEY=VALUE", setting);
  const [section, name = ""] = key.split(".");
  if (section !== "limits") {
    throw new UsageError(`--set ${setting}: only limits can change once a run has started, as in --set limits.usd=2.`);
  }
  const { data: field } = Limits.keyof().safeParse(FIELDS[name] ?? name);
  if (value === "null" && field) return { ...limits, [field]: DEFAULT_LIMITS[field] };
  applySetting(written, setting);
  const result = explain(z.object({ limits: TaskLimits }), written);
  if ("problems" in result) throw new UsageError(`--set ${setting}: ${result.problems[0]?.message}`);
  return withLimits(limits, result.value.limits);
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
  const { run } = opened;
  await run.cancel();
  await run.settled();
  const summary = summarize(run.state, Date.now());
  if (summary.status !== "cancelled") warn(`Run ${run.id} was already over (${summary.status}), so it stays so.`);
  if (json) printJson(summary);
  else print(renderReport(run.state, summary));
  return 0;
}
