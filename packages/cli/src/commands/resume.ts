import type { Session } from "@errand/app";
import { provideFor } from "@errand/app/needs";
import { resumeRun, withPolicy } from "@errand/app/resume";
import { getRun, type RunHandle } from "@errand/app/run";
import {
  type ContextSettings,
  DEFAULT_LIMITS,
  Limits,
  namesModel,
  TaskLimits,
  UsageError,
  withLimits,
} from "@errand/protocol";
import { applySetting, explain, splitPair } from "@errand/task";
import { z } from "zod";
import { warn } from "../view/terminal.ts";
import { checkDestinations, type FollowFlags, follow } from "./follow.ts";

/** `errand resume`. It also follows a run that is still running, and reports one that is over. */
export function resume(
  session: Session,
  run: RunHandle,
  flags: FollowFlags & { set?: string[]; parentModel?: string; workerModel?: string },
): Promise<number> {
  const { app, bus } = session;
  const { plan, ended } = run.state;
  const settings = Object.groupBy(flags.set ?? [], (setting) => (POLICY_KEY.test(setting) ? "policies" : "limits"));
  const limits = settings.limits?.reduce(applyLimit, run.state.limits);
  const context = settings.policies?.reduce(applyPolicy, run.state.context);
  const choice = { parent: flags.parentModel, worker: flags.workerModel };
  checkDestinations(app, flags, plan.output?.file);

  // After an approval, this is how a run is followed, and the run may well have been quicker.
  const isOnlyFollowed =
    !flags.set &&
    !namesModel(choice) &&
    ["running", "accepted", "unchecked"].includes(ended?.ending.status ?? "running");
  return follow(app, flags, async (onSubmit) => {
    const obstacle = await resumeRun(session, run, { limits, context, choice, onSubmit });
    if (obstacle && !isOnlyFollowed) warn(obstacle.message);
    if (obstacle?.reason === "running") {
      // Whoever follows a run gives the stack its keys, and brings the stack back if it dies.
      await provideFor(session, plan);
      onSubmit();
    }
    return flags.detach ? getRun(bus, run.id) : run;
  });
}

const POLICY_KEY = /^context\.(?:(parent|worker)\.)?policy=(.*)$/;

function applyPolicy(context: ContextSettings, setting: string): ContextSettings {
  const [, role, written = ""] = setting.match(POLICY_KEY) ?? [];
  return withPolicy(context, written.trim() === "null" ? "auto" : written.trim(), role);
}

/** The task's names for the limits that a run keeps in other units. */
const FIELDS: Record<string, string> = { usd: "nanos", time: "timeMs" };

/** A limit that is set to null goes back to its default. */
function applyLimit(limits: Limits, setting: string): Limits {
  const written = {};
  const [key, value] = splitPair("--set", "KEY=VALUE", setting);
  const [section, name = ""] = key.split(".");
  if (section !== "limits") {
    throw new UsageError(
      `--set ${setting}: only limits and context.policy can change once a run has started, as in --set limits.usd=2.`,
    );
  }
  const { data: field } = Limits.keyof().safeParse(FIELDS[name] ?? name);
  if (value === "null" && field) return { ...limits, [field]: DEFAULT_LIMITS[field] };
  applySetting(written, setting);
  const result = explain(z.object({ limits: TaskLimits }), written);
  if ("problems" in result) throw new UsageError(`--set ${setting}: ${result.problems[0]?.message}`);
  return withLimits(limits, result.value.limits);
}
