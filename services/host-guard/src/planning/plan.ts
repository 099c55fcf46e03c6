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
  type NewModels,
  nameFrom,
  namesModel,
  nearest,
  type Output,
  type Plan,
  summaryModels,
  toNanos,
  UsageError,
} from "@errand/protocol";

/**
 * Pins a task to the operator's models, databases and budget. Throws a `UsageError` for anything that the user must
 * mend.
 */
export function planRun(
  { job, labels, choice }: Pick<Command<"start">, "job" | "labels" | "choice">,
  config: Config,
  recorded?: ModelAssignments,
): Plan {
  checkBudget(job.limits, config);
  return {
    ...job,
    output: job.output && withDatabase(job.output, config),
    labels,
    memory: job.memory && nameFrom(job.memory, labels, "memory"),
    reuse: job.reuse && nameFrom(job.reuse, labels, "reuse"),
    budgets: budgetsIn(config),
    lineup:
      recorded ??
      assignModels(config, choice, {
        workers: mayDelegate(job),
        summaries: summaryModels(job.context),
        judges: judgeModels(job.output),
      }),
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
    const known = nearest(database, ["default", ...databases.keys()]);
    throw new UsageError(
      `The config has no database "${database}". Did you mean "${known}"? Or add it under databases.`,
      {
        at: ["output", "store", "database"],
      },
    );
  }
  return { ...output, store: { ...output.store, urlEnv: databases.get(database)?.urlEnv } };
}
