import { applySetting, explain, obstacleToResume, raiseFor, readRules, shown, splitPair } from "@errand/client";
import {
  AGENT_ROLES,
  type ContextSettings,
  DEFAULT_LIMITS,
  isFinal,
  Limits,
  summarize,
  TaskLimits,
  UsageError,
  withLimits,
} from "@errand/protocol";
import { z } from "zod";
import { Session } from "../session.ts";
import { provideFor } from "../starting.ts";
import { renderReport } from "../view/report.ts";
import { oneLine, print, printJson, warn } from "../view/terminal.ts";
import { checkDestinations, type FollowFlags, follow } from "./follow.ts";

/** `errand resume`. It also follows a run that is still running, and reports one that is over. */
export async function resume(id: string, flags: FollowFlags & { set?: string[]; config?: string }): Promise<number> {
  await using opened = await Session.openRun(id);
  const { session, run } = opened;
  const { plan } = run.state;
  const settings = Object.groupBy(flags.set ?? [], (setting) => (POLICY_KEY.test(setting) ? "policies" : "limits"));
  const limits = (settings.limits ?? []).reduce(applyLimit, run.state.limits);
  const context = (settings.policies ?? []).reduce(applyPolicy, run.state.context);
  checkDestinations(flags, plan.output?.file);

  const status = run.state.ended?.ending.status ?? "running";
  // Under another policy the next request may be a smaller one, which the same limit can pay for.
  const isCheaper = settings.policies && raiseFor(run.state)?.limit === "usd";
  const obstacle = isCheaper ? undefined : obstacleToResume(run.state, limits);
  // After an approval, this is how a run is followed, and it may well have been quicker.
  const isFollowed = !flags.set && ["running", "accepted", "unchecked"].includes(status);
  if (obstacle && !isFollowed) warn(obstacle);
  const operator = (status === "running" || !obstacle) && (await provideFor(session, plan, flags.config));
  return await follow(async () => {
    const overruled = operator && (await session.client.resume(run, { limits, context, ...operator }));
    if (overruled && !obstacle) warn(overruled);
    return flags.detach ? session.client.get(run.id) : run;
  }, flags);
}

const POLICY_KEY = /^context\.(?:(parent|worker)\.)?policy=(.*)$/;

function applyPolicy(context: ContextSettings, setting: string): ContextSettings {
  const [, role, written = ""] = setting.match(POLICY_KEY) ?? [];
  const policy = written.trim() === "null" ? "auto" : written.trim();
  const roles = AGENT_ROLES.filter((one) => one === (role ?? one));
  return { ...context, ...Object.fromEntries(roles.map((one) => [one, { ...context[one], policy }])) };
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

/** `errand reanchor` */
export async function reanchor(id: string, { json }: { json?: boolean }): Promise<number> {
  await using opened = await Session.openRun(id);
  const { run } = opened;
  const { plan, rules, ended } = run.state;
  if (ended && isFinal(ended.ending))
    throw new UsageError(`Run ${run.id} is over (${ended.ending.status}), so nobody would hear its rules.`);
  const text = plan.rulesFile ? await readRules(plan.rulesFile) : rules.text;
  if (text === undefined && rules.text === undefined)
    throw new UsageError(`Run ${run.id} has no rules. Give its task \`rules: { file: rules.md }\`.`);
  await run.reanchor(text);
  const changed = text !== rules.text;
  const what = plan.rulesFile
    ? `the rules in ${oneLine(shown(plan.rulesFile.path))}${changed ? ", which have changed," : ""}`
    : "the rules";
  if (json) printJson({ id: run.id, rules: text ?? null, changed });
  else print(`Every agent of run ${run.id} is told ${what} before its next request.`);
  return 0;
}

/** `errand cancel` */
export async function cancel(id: string, { json }: { json?: boolean }): Promise<number> {
  await using opened = await Session.openRun(id);
  const { session, run } = opened;
  const overruled = await session.client.cancel(run);
  if (overruled) warn(overruled);
  const summary = summarize(run.state, Date.now());
  if (json) printJson(summary);
  else print(renderReport(run.state, summary));
  return 0;
}
