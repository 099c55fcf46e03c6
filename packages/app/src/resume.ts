// The rules of resume. The command, the library, the console and a group's driver all come here.
import { isDeepStrictEqual } from "node:util";
import { askGuard } from "@errand/bus";
import {
  type Command,
  type ContextSettings,
  dollars,
  isFinal,
  type Limits,
  type ModelChoice,
  namesModel,
  PUBLIC_ROLES,
  type Run,
} from "@errand/protocol";
import { describeLimits, raiseFor } from "./limits.ts";
import { provideFor } from "./needs.ts";
import { forTheBus, getRun, type RunHandle } from "./run.ts";
import type { Session } from "./session.ts";
import { withBudgetFrom } from "./token-budget.ts";

export interface ResumeOptions {
  /** The default is the limits that the run has. */
  limits?: Limits;
  /** Other context policies than the run has. */
  context?: ContextSettings;
  /** Other models than the run has. */
  choice?: ModelChoice;
  /** From a group's driver, which has readied the stack already and knows the group's budget and config. */
  group?: Pick<Command<"resume">, "batch" | "config" | "configFile">;
  /** Called once the stack is ready. From then on, the run may be running. */
  onSubmit?(): void;
}

/** Why a run did not go on as asked. Each adapter decides which of these its user takes for an error. */
export interface Obstacle {
  /** "overruled" means that the run goes on, but under the limits of another resume that came first. */
  reason: "running" | "over" | "limit" | "overruled";
  message: string;
}

/** Sets a stopped or rejected run going again, unless that would change nothing. */
export async function resumeRun(
  session: Session,
  run: RunHandle,
  { limits = run.state.limits, context, choice, group, onSubmit }: ResumeOptions = {},
): Promise<Obstacle | undefined> {
  const { ended } = run.state;
  const obstacle = obstacleToResume(run.state, limits, context !== undefined || namesModel(choice));
  if (obstacle) return { reason: !ended ? "running" : isFinal(ended.ending) ? "over" : "limit", message: obstacle };
  const terms = group ?? (await provideFor(session, run.state.plan, choice));
  onSubmit?.();
  // The guard reads the modules of the policies that it is sent, so a mended policy takes effect.
  const policies = context ?? (group ? undefined : run.state.context);
  await askGuard(session.bus, run.id, "resume", {
    ...terms,
    config: forTheBus(terms.config),
    limits,
    caller: withBudgetFrom(terms.config, run.state.caller),
    context: policies,
    choice,
  });

  const current = (await getRun(session.bus, run.id)).state.limits;
  if (isDeepStrictEqual(current, limits)) return undefined;
  const message = `Somebody else came first, so run ${run.id} keeps the limits ${describeLimits(current)}.`;
  return { reason: "overruled", message };
}

/** A run's context settings with another policy, for one role or else for all. */
export function withPolicy(context: ContextSettings, policy: string, role?: string): ContextSettings {
  const roles = PUBLIC_ROLES.filter((one) => one === (role ?? one));
  return { ...context, ...Object.fromEntries(roles.map((one) => [one, { ...context[one], policy }])) };
}

/** Why a resume with these limits would change nothing. */
export function obstacleToResume(run: Run, limits: Limits, changesCost = false): string | undefined {
  const { id, ended } = run;
  if (!ended)
    return `Run ${id} is running already, with ${describeLimits(run.limits)}. Those limits and its models stand until it stops.`;
  if (isFinal(ended.ending)) return `Run ${id} is over (${ended.ending.status}), so there is nothing to resume.`;

  const raise = raiseFor(run);
  // Under another policy or model the next request may be a cheaper one, which the same limit can pay for.
  if (!raise || raise.isMetBy(limits) || (changesCost && raise.limit === "usd")) return undefined;
  const { limit, least, most = Infinity } = raise;
  const value = limit === "usd" ? dollars(least) : limit === "time" ? `${least}m` : least;
  const cause = limit === "repairs" ? "has no repairs left" : "would stop again at once";
  const cap = least > most ? `, and budget.run in the config from ${dollars(most)}` : "";
  return `Run ${id} ${cause}. Raise limits.${limit} to at least ${value}${cap}.`;
}
