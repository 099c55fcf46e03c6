import { isDeepStrictEqual } from "node:util";
import { assignModels, pinChoice } from "@errand/models";
import {
  type Budgets,
  type Command,
  type Config,
  DEFAULT_BUDGET_USD,
  dollars,
  judgeModels,
  type Limits,
  type ModelAssignments,
  type ModelChoice,
  mayDelegate,
  misspelt,
  type NewModels,
  nameFrom,
  namesModel,
  type Output,
  type Plan,
  type ResolvedTask,
  summaryModels,
  toNanos,
  UsageError,
} from "@errand/protocol";

/**
 * Pins a task to the operator's models, databases and budget. Throws a `UsageError` for anything that the user must
 * mend.
 * @param earlier the plan of the run that this one goes on from
 */
export function planRun(
  { job, labels, choice, caller }: Pick<Command<"start">, "job" | "labels" | "choice" | "caller">,
  config: Config,
  recorded?: ModelAssignments,
  earlier?: Plan,
): Plan {
  checkBudget(job.limits, config);
  const assign = (): ModelAssignments =>
    assignModels(config, choice, {
      workers: mayDelegate(job),
      summaries: summaryModels(job.context),
      judges: judgeModels(job.output),
    });
  return {
    ...job,
    output: job.output && withDatabase(job.output, config),
    labels,
    // The earlier run's name is filled in already, and may hold a label's braces.
    memory: job.memory === earlier?.memory ? job.memory : job.memory && nameFrom(job.memory, labels, "memory"),
    reuse: job.reuse && nameFrom(job.reuse, labels, "reuse"),
    budgets: budgetsIn(config),
    // A replay's models have no addresses, so a run that goes on from a replay takes the config's. So does a token's
    // follow-up, since its caller cannot give the stack the keys and pools of models that the config has dropped.
    lineup: recorded ?? (earlier && !earlier.replay && !caller ? keptModels(job, choice, earlier, assign) : assign()),
  };
}

/** A follow-up or a fork keeps the earlier run's models, and asks the config only for those that it changes or adds. */
function keptModels(
  job: ResolvedTask,
  choice: ModelChoice,
  earlier: Plan,
  assign: () => ModelAssignments,
): ModelAssignments {
  const { parent, pools, summarizers, judges = {} } = earlier.lineup;
  const keepsPools = !choice.worker && pools.length > 0;
  const keepsSummarizers = isDeepStrictEqual(summaryModels(job.context), summaryModels(earlier.context));
  const keepsJudges = judgeModels(job.output).every(({ name }) => Object.hasOwn(judges, name));
  return {
    parent: choice.parent ? assign().parent : parent,
    pools: !mayDelegate(job) ? [] : keepsPools ? pools : assign().pools,
    summarizers: keepsSummarizers ? summarizers : assign().summarizers,
    judges: keepsJudges ? earlier.lineup.judges : assign().judges,
  };
}

/** Pins the models that a resume names, and leaves out any that the run has already. */
export function repinModels({ lineup, replay }: Plan, config: Config, choice: ModelChoice = {}): NewModels | undefined {
  if (!namesModel(choice)) return undefined;
  if (replay) throw new UsageError("A replay uses the models and prices of its recording. Leave out the model's flag.");
  const { parent, worker } = pinChoice(config, choice);
  const models = {
    ...(parent && !isDeepStrictEqual(parent, lineup.parent) && { parent }),
    ...(worker && lineup.pools.some(({ model }) => !isDeepStrictEqual(model, worker)) && { worker }),
  };
  return Object.keys(models).length > 0 ? models : undefined;
}

export const budgetsIn = ({ budget }: Config): Budgets => ({
  dayNanos: budget?.day && toNanos(budget.day),
  runNanos: toNanos(budget?.run ?? DEFAULT_BUDGET_USD),
});

export function checkBudget({ nanos }: Limits, config: Config): void {
  const budget = config.budget?.run ?? DEFAULT_BUDGET_USD;
  if (nanos <= toNanos(budget)) return;
  throw new UsageError(
    `The limit is more than the ${dollars(budget)} that a run may ask for. Lower limits.usd, or raise budget.run in the config.`,
    { at: ["limits", "usd"] },
  );
}

function withDatabase(output: Output, config: Config): Output {
  if (!output.store) return output;
  const databases = new Map(Object.entries(config.databases ?? {}));
  const { database } = output.store;
  if (database !== "default" && !databases.has(database)) {
    const known = misspelt(database, ["default", ...databases.keys()]);
    throw new UsageError(
      `The config has no database "${database}". ${known ? `Did you mean "${known}"? Or add` : "Add"} it under databases.`,
      {
        at: ["output", "store", "database"],
      },
    );
  }
  return { ...output, store: { ...output.store, urlEnv: databases.get(database)?.urlEnv } };
}
