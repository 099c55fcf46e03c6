import { amountOf, type Comparison, count, dollars, hasBrokenDown, type ItemCost } from "@errand/protocol";
import { differ, sum } from "./statistics.ts";
import type { Attempt, ComparisonSummary, VariantSummary } from "./summary.ts";

/** A variant, and those of its attempts that are independent samples of it. */
interface Group {
  summary: VariantSummary;
  evidence: Attempt[];
}

const listed = (groups: Group[]): string =>
  new Intl.ListFormat("en-GB").format(groups.map(({ summary }) => summary.name));
const passes = (runs: Attempt[]): number => runs.filter(({ status }) => status === "accepted").length;
const priceOf = ({ summary }: Group): number => summary.usdPerAccepted ?? Infinity;

/** The cost of one accepted result. The variant must have an accepted result. */
export const perAccepted = ({ usdPerAccepted, unconfirmedUsd, accepted }: VariantSummary): ItemCost => ({
  usd: usdPerAccepted ?? 0,
  unconfirmedUsd: unconfirmedUsd / accepted,
});

export const atMost = ({ usd, unconfirmedUsd }: ItemCost): number => usd + unconfirmedUsd;

const passGap = (a: Attempt[], b: Attempt[]): number => Math.abs(passes(a) / a.length - passes(b) / b.length);

/** Rises with the ratio of the two costs for an accepted result, and is still defined where one has none. */
function costGap(a: Attempt[], b: Attempt[]): number {
  const [x, y] = [sum(a.map(({ usd }) => usd)) * passes(b), sum(b.map(({ usd }) => usd)) * passes(a)];
  return x + y === 0 ? 0 : Math.abs(x - y) / (x + y);
}

/** Says no more than the attempts show. */
export function judge(
  groups: Group[],
  work: Comparison,
  runs: Attempt[],
): Pick<ComparisonSummary, "conclusive" | "verdict" | "notes"> {
  return { ...verdictOn(groups), notes: [...onPassRates(groups), ...onReplay(work), ...caveats(groups, runs)] };
}

function verdictOn(groups: Group[]): Pick<ComparisonSummary, "conclusive" | "verdict"> {
  const [best, ...rivals] = groups.toSorted((a, b) => Math.sign(priceOf(a) - priceOf(b)) || 0);
  const unsure = (verdict: string): { conclusive: false; verdict: string } => ({ conclusive: false, verdict });
  if (!best || priceOf(best) === Infinity) return unsure("Nothing was accepted, so no variant has a cost for that.");
  if (rivals.length === 0) return unsure("There is one variant, and so nothing to tell it from.");
  const bill = perAccepted(best.summary);
  const price = `${amountOf(bill)} an accepted result`;
  const close = rivals.filter(
    (rival) => !differ(best.evidence, rival.evidence, priceOf(rival) === Infinity ? passGap : costGap),
  );
  // What a rival has unconfirmed can only widen the gap.
  const dearest = best.evidence.map((run) => ({ ...run, usd: atMost(run) }));
  const isInDoubt = (rival: Group): boolean =>
    priceOf(rival) <= atMost(bill) || (!close.includes(rival) && !differ(dearest, rival.evidence, costGap));
  const doubted =
    bill.unconfirmedUsd > 0 ? rivals.filter((rival) => priceOf(rival) < Infinity && isInDoubt(rival)) : [];
  if (doubted.length > 0)
    return unsure(
      `${listed([best])} cost ${price}. The usage of some of its calls never arrived, so it cannot be told apart from ${listed(doubted)}.`,
    );
  if (close.length > 0)
    return unsure(
      `${listed([best])} cost the least, ${price}, but the runs are too few to tell it apart from ${listed(close)}.`,
    );

  const next = rivals.find((rival) => priceOf(rival) < Infinity);
  const bound = bill.unconfirmedUsd > 0 || next?.summary.unconfirmedUsd ? "at least " : "";
  const lead = next
    ? `${bound}${Math.floor(100 - (100 * atMost(bill)) / priceOf(next))}% less than ${listed([next])}`
    : "and no other had one";
  return { conclusive: true, verdict: `${listed([best])} is the cheapest: ${price}, ${lead}.` };
}

function onPassRates(groups: Group[]): string[] {
  const tried = groups.filter(({ summary }) => summary.passRate !== null);
  const [best, ...rivals] = tried.toSorted((a, b) => (b.summary.passRate ?? 0) - (a.summary.passRate ?? 0));
  if (!best || rivals.every(({ summary }) => summary.passRate === best.summary.passRate)) return [];
  const worse = rivals.filter((rival) => differ(best.evidence, rival.evidence, passGap));
  if (worse.length === 0) return ["The pass rates differ by no more than chance would explain."];
  return [`${listed([best])} passes more often than ${listed(worse)}.`];
}

function onReplay({ recordings, repeat }: Comparison): string[] {
  if (!recordings) return [];
  return [
    "This is a replay: the models' replies came from recordings, and nothing was spent. Times leave out the models' own.",
    ...recordings.notes,
    ...(recordings.counts.some((recorded) => recorded < repeat)
      ? ["Some attempts play the same recording. Each recording counts once in the intervals and the verdict."]
      : []),
  ];
}

function caveats(groups: Group[], runs: Attempt[]): string[] {
  const some = (test: (run: Attempt) => boolean, words: string): string[] => {
    const { length } = runs.filter(test);
    return length > 0 ? [`In ${count(length, "attempt")}, ${words}`] : [];
  };
  const unconfirmed = groups.filter(({ summary }) => summary.unconfirmedUsd > 0);
  const unfinished = sum(groups.map(({ summary }) => summary.unfinished));
  return [
    ...unconfirmed.map(
      ({ summary: { name, unconfirmedUsd } }) =>
        `${name} may have cost up to ${dollars(unconfirmedUsd)} more in all, for calls whose usage never arrived.`,
    ),
    ...(unfinished > 0
      ? [`${count(unfinished, "attempt")} did not finish. That counts towards cost, and not towards the pass rate.`]
      : []),
    ...some(
      hasBrokenDown,
      `the provider or a check broke down, which counts as a failure until a resume takes it further. ${runs.find(hasBrokenDown)?.detail}`,
    ),
    ...some(({ status }) => status === "unchecked", "the task named no output, so nothing could be accepted."),
    ...some(
      ({ warnings }) => warnings.some((warning) => warning.includes("left the recording")),
      "a model was not sent what the recorded one was, so the recorded cost may not hold.",
    ),
  ];
}
