import { hasPassed, isAtOwnLimit, isUnfinished, resumeCommand, shown, tallyOf } from "@errand/client";
import { type Batch, type BatchSummary, clip, count, dollars, type ItemResult } from "@errand/protocol";
import { duration, inert, oneLine, paint, table } from "../view/terminal.ts";

const FAILURES_SHOWN = 50;
const DETAIL_LENGTH = 200;

type Standing = Pick<ItemResult, "status" | "reason">;
export type Bill = Pick<ItemResult, "usd" | "unconfirmedUsd">;

export const stateOf = ({ status, reason }: Standing): string =>
  status === "stopped" ? `stopped (${reason})` : status;

/** Where some usage never arrived, a cost is known only to lie in a range. */
export const amountOf = ({ usd, unconfirmedUsd }: Bill): string =>
  unconfirmedUsd > 0 ? `${dollars(usd)} to ${dollars(usd + unconfirmedUsd)}` : dollars(usd);

export const costOf = (bill: Bill & Pick<ItemResult, "replayed">): string =>
  `${amountOf(bill)}${bill.replayed ? " (replayed)" : ""}`;

function painted(standing: Standing): string {
  const colour = hasPassed(standing) ? "green" : standing.status === "running" ? "cyan" : "red";
  return paint(colour, stateOf(standing));
}

export function renderItem(result: ItemResult): string {
  const { id, item, output, reused, seconds } = result;
  const facts = id && [
    typeof output?.records === "number" && count(output.records, "record"),
    reused && "reused",
    costOf(result),
    duration(seconds),
  ];
  return `${id ?? "-".padEnd(12)}  ${oneLine(item)}  ${painted(result)}${facts ? `: ${facts.filter(Boolean).join(", ")}` : ""}`;
}

/** How a batch went, which items did not pass, and what to do next. */
export function renderBatch(record: Batch, summary: BatchSummary, out: string): string {
  const { task, id, detail, runs } = summary;
  const saved = summary.counts.accepted ? [["Outputs", oneLine(shown(out))]] : [];
  return paragraphs([
    [`${oneLine(task)} ${id} ${painted(summary)}: ${tally(runs)}`, ...(detail ? [inert(detail)] : []), bill(summary)],
    renderFailures(summary),
    table([...saved, ...nextSteps(record, summary)]),
  ]);
}

export const paragraphs = (groups: string[][]): string =>
  groups
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");

function tally(runs: ItemResult[]): string {
  const groups = Map.groupBy(runs, tallyOf);
  const parts = Array.from(groups, ([status, { length }]) => count(length, status, status));
  return `${count(runs.length, "item")}, ${parts.join(", ")}`;
}

function bill({ usd, unconfirmedUsd, budgetUsd, replayed, counts: { accepted }, runs }: BatchSummary): string {
  const reused = runs.filter((run) => run.reused).length;
  return [
    `${replayed ? "Replayed cost" : "Cost"}: ${dollars(usd)}${budgetUsd === null ? "" : ` of ${dollars(budgetUsd)}`}`,
    accepted
      ? `, or ${amountOf({ usd: usd / accepted, unconfirmedUsd: unconfirmedUsd / accepted })} an accepted result.`
      : ".",
    reused > 0 ? ` Saved scripts served ${count(reused, "item")}.` : "",
    unconfirmedUsd > 0 ? ` Up to ${dollars(unconfirmedUsd)} more is unconfirmed.` : "",
    replayed ? " The replies came from a recording, and nothing was spent." : "",
  ].join("");
}

function renderFailures({ id, runs }: BatchSummary): string[] {
  const failures = runs.filter(
    (run) => run.status === "waiting" || (!hasPassed(run) && !isUnfinished(run) && (run.id || run.status === "failed")),
  );
  const rows = failures
    .slice(0, FAILURES_SHOWN)
    .map((run) => [oneLine(run.item), run.id ?? "", stateOf(run), clip(oneLine(run.detail ?? ""), DETAIL_LENGTH)]);
  const more = failures.length - rows.length;
  return [
    ...table(rows),
    ...(more > 0 ? [`and ${count(more, "other")}: \`errand show ${id} --json\` has them all`] : []),
  ];
}

export function nextSteps(record: Batch, { status, reason, runs }: BatchSummary): string[][] {
  const { id, work } = record;
  if (status === "cancelled") return [];
  if (status === "running")
    return [
      ["Follow", `errand resume ${id}`],
      ["Cancel", `errand cancel ${id}`],
    ];
  const steps = [];
  if (runs.some((run) => run.status === "waiting")) steps.push(["Answer", `errand inbox, then errand resume ${id}`]);
  const limit = runs.find((run) => run.id && ["usd", "steps", "time", "repairs"].includes(run.reason ?? ""))?.reason;
  if (runs.some((run) => run.reason === "input" || (run.status === "stopped" && !isAtOwnLimit(run))))
    steps.push(["Go on", resumeCommand(record, reason)]);
  if (limit && work.kind === "each") steps.push(["Allow more", `errand resume ${id} --set limits.${limit}=…`]);
  return steps;
}
