import {
  type AgentSummary,
  type BatchSummary,
  type Comparison,
  count,
  type ItemResult,
  inputTokens,
  isRemoved,
  isUnfinished,
  judged,
  noTokens,
  Tokens,
  toNanos,
  toUsd,
  type Variant,
} from "@errand/protocol";
import { interval, median, sum } from "./statistics.ts";
import type { AgentTotal, Attempt, ComparisonSummary, VariantSummary } from "./summary.ts";
import { nameOf, placeOf } from "./variants.ts";
import { judge } from "./verdict.ts";

export const isAccepted = ({ status }: ItemResult): boolean => status === "accepted";

export const isFinished = (run: ItemResult): boolean => !isUnfinished(run) && run.status !== "cancelled";

export const total = (usd: number[]): number => toUsd(sum(usd.map(toNanos)));

export function totalTokens(agents: { tokens: Tokens }[]): Tokens {
  const tokens = noTokens();
  for (const agent of agents) for (const kind of Tokens.keyof().options) tokens[kind] += agent.tokens[kind];
  return tokens;
}

export function summarizeComparison(work: Comparison, batch: BatchSummary): ComparisonSummary {
  const { runs: results, items: _items, counts: _counts, ...common } = batch;
  const runs = results.flatMap(({ id, ...result }, index): Attempt[] => {
    const { variant, attempt } = placeOf(work, index);
    return id ? [{ id, variant: nameOf(work.variants[variant] ?? []), attempt, ...result }] : [];
  });
  const groups = work.variants.map((variant, index) => {
    const own = runs.filter((run) => run.variant === nameOf(variant));
    // A recording that is played again is no further evidence.
    const evidence = own.filter(
      (run) => isFinished(run) && run.attempt <= (work.recordings?.counts[index] ?? Infinity),
    );
    return { summary: summarizeVariant(variant, own, evidence), evidence };
  });
  const { notes, ...verdict } = judge(groups, work, runs);
  const removed = results.filter(isRemoved).length;
  return {
    ...common,
    ...(judged(results).every(isFinished) && { status: "finished", reason: null, detail: null }),
    repeat: work.repeat,
    ...verdict,
    notes: removed > 0 ? [...notes, `The figures leave out ${count(removed, "removed attempt")}.`] : notes,
    variants: groups.map(({ summary }) => summary),
    runs,
  };
}

function summarizeVariant(variant: Variant, runs: Attempt[], evidence: Attempt[]): VariantSummary {
  const finished = runs.filter(isFinished);
  const accepted = runs.filter(isAccepted).length;
  const usd = total(runs.map((run) => run.usd));
  // A table's workers are many and alike, so they are summed by model.
  const agents = runs.flatMap(({ agents, rows }) =>
    agents.map((agent) => (rows && agent.role === "worker" ? { ...agent, id: "workers" } : agent)),
  );
  const tokens = totalTokens(agents);
  return {
    name: nameOf(variant),
    settings: Object.fromEntries(variant),
    attempts: finished.length,
    accepted,
    unfinished: runs.length - finished.length,
    usdPerAccepted: accepted > 0 ? toUsd(toNanos(usd / accepted)) : null,
    passRate: finished.length > 0 ? accepted / finished.length : null,
    passRateInterval:
      evidence.length > 0 ? interval((accepted / finished.length) * evidence.length, evidence.length) : null,
    medianUsd: median(finished.map((run) => run.usd)),
    medianSeconds: median(finished.map((run) => run.seconds)),
    repairs: sum(runs.map((run) => run.repairs)),
    cacheHitRate: inputTokens(tokens) > 0 ? tokens.cacheRead / inputTokens(tokens) : null,
    reused: runs.filter((run) => run.reused).length,
    usd,
    unconfirmedUsd: total(runs.map((run) => run.unconfirmedUsd)),
    agents: totalByAgent(agents),
  };
}

function totalByAgent(agents: AgentSummary[]): AgentTotal[] {
  const groups = Map.groupBy(agents, ({ id, model }) => `${id} ${model}`);
  return [...groups.values()].flatMap((same) =>
    same.slice(0, 1).map(({ id, role, model }) => ({
      id,
      role,
      model,
      steps: sum(same.map((agent) => agent.steps)),
      usd: total(same.map((agent) => agent.usd)),
      unconfirmedUsd: total(same.map((agent) => agent.unconfirmedUsd)),
      tokens: totalTokens(same),
    })),
  );
}
