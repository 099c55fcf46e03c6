import { resolveLineup } from "@errand/models";
import {
  type Command,
  type Config,
  DEFAULT_BUDGET_USD,
  dollars,
  type Limits,
  mayDelegate,
  nearest,
  type Output,
  type Plan,
  toNanos,
  toUsd,
  UsageError,
} from "@errand/protocol";

/** Pins a job to the operator's models, databases and budget. Throws what the user must mend. */
export function planRun({ job, labels, choice, replay }: Command<"start">, config: Config): Plan {
  checkBudget(job.limits, config);
  return {
    ...job,
    output: job.output && withDatabase(job.output, config),
    labels,
    lineup: replay?.lineup ?? resolveLineup(config, choice, { workers: mayDelegate(job) }),
    replay: replay && { file: replay.file, note: replay.note },
  };
}

export function checkBudget({ nanos }: Limits, config: Config): void {
  const budget = config.budget?.run ?? DEFAULT_BUDGET_USD;
  if (nanos <= toNanos(budget)) return;
  throw new UsageError(
    `${dollars(toUsd(nanos))} is more than the ${dollars(budget)} that a run may ask for. Lower limits.usd, or raise budget.run in the config.`,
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
