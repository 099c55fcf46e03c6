import { amountOf, clip, duration, oneLine, stateOf } from "@errand/protocol";
import { isFinished } from "./figures.ts";
import { median } from "./statistics.ts";
import type { ComparisonSummary, VariantSummary } from "./summary.ts";
import { atMost, perAccepted } from "./verdict.ts";

const NONE = "-";
const DETAIL_LENGTH = 200;

const percent = (share: number): string => `${Math.round(100 * share)}%`;
const whole = (figure: number): string => figure.toLocaleString("en-US");
const shown = (figure: number | null, show: (figure: number) => string): string =>
  figure === null ? NONE : show(figure);

/** The headline and what stands beside it, for the terminal and the page. The first row is the heading. */
export function variantRows({ variants, runs, replayed }: ComparisonSummary): string[][] {
  const cost = replayed ? "replayed cost" : "cost";
  const medianCost = ({ name, medianUsd }: VariantSummary): string => {
    const most = median(runs.filter((run) => run.variant === name && isFinished(run)).map(atMost)) ?? 0;
    return shown(medianUsd, (usd) => amountOf({ usd, unconfirmedUsd: most - usd }));
  };
  const row = (variant: VariantSummary): string[] => [
    oneLine(variant.name),
    variant.usdPerAccepted === null ? "none accepted" : amountOf(perAccepted(variant)),
    `${variant.accepted} of ${variant.attempts}`,
    shown(variant.passRate, percent),
    variant.passRateInterval?.map(percent).join(" to ") ?? NONE,
    medianCost(variant),
    shown(variant.medianSeconds, duration),
    whole(variant.repairs),
    shown(variant.cacheHitRate, percent),
  ];
  const head = [
    "variant",
    `${cost} per accepted`,
    "accepted",
    "pass rate",
    "95% interval",
    "median cost",
    "median time",
  ];
  return [[...head, "repairs", "cache hits"], ...variants.map(row)];
}

export function agentRows({ variants, replayed }: ComparisonSummary): string[][] {
  const rows = variants.flatMap(({ name, agents, usd: all }) =>
    agents.map(({ id, model, steps, tokens, usd, unconfirmedUsd }) => [
      oneLine(name),
      id,
      oneLine(model),
      ...[steps, tokens.uncachedInput, tokens.cacheRead, tokens.cacheWrite, tokens.output].map(whole),
      amountOf({ usd, unconfirmedUsd }),
      all > 0 ? percent(usd / all) : NONE,
    ]),
  );
  const head = ["variant", "agent", "model", "steps", "input", "cache read", "cache write", "output"];
  return [[...head, replayed ? "replayed cost" : "cost", "share"], ...rows];
}

export function attemptRows({ runs, replayed }: ComparisonSummary): string[][] {
  const rows = runs.map((run) => [
    oneLine(run.item),
    run.id,
    stateOf(run) + (run.reused ? ", reused" : ""),
    clip(oneLine(run.detail ?? ""), DETAIL_LENGTH),
    whole(run.repairs),
    duration(run.seconds),
    amountOf(run),
  ]);
  return [["attempt", "run", "status", "why", "repairs", "time", replayed ? "replayed cost" : "cost"], ...rows];
}
