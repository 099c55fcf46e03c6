import type { App } from "@errand/app";
import { budgetAdvice, resumeCommand } from "@errand/app/groups/budget";
import type { DriveResult } from "@errand/app/groups/driver";
import { outFolderOf } from "@errand/app/groups/kind";
import { isAtOwnLimit, tallyOf } from "@errand/app/groups/result";
import {
  amountOf,
  type Batch,
  type BatchSummary,
  clip,
  count,
  describeCost,
  dollars,
  duration,
  hasPassed,
  type ItemResult,
  type ItemStatus,
  inert,
  isUnfinished,
  judged,
  oneLine,
  stateOf,
} from "@errand/protocol";
import { shown } from "@errand/task";
import { paint, table } from "../view/terminal.ts";
import { EXIT_WAITING, paragraphs, print, tell } from "./terminal.ts";

const FAILURES_SHOWN = 50;
const DETAIL_LENGTH = 200;

function painted(standing: ItemStatus): string {
  const colour = hasPassed(standing) ? "green" : standing.status === "running" ? "cyan" : "red";
  return paint(colour, stateOf(standing));
}

export function renderItemResult(result: ItemResult): string {
  const { id, item, output, reused, seconds } = result;
  const facts = id && [
    typeof output?.records === "number" && count(output.records, "record"),
    reused && "reused",
    describeCost(result),
    duration(seconds),
  ];
  return `${id ?? "-".padEnd(12)}  ${oneLine(item)}  ${painted(result)}${facts ? `: ${facts.filter(Boolean).join(", ")}` : ""}`;
}

/** How the command prints one kind of group. */
export interface GroupView {
  noun: string;
  /** @returns the item's line on stdout, if it has one */
  itemLine(result: ItemResult, path: string | undefined): string | undefined;
  /** Reports the end of a drive. @returns the exit code */
  conclude(end: DriveResult): number;
  /** Reports a group as it stands. */
  show(record: Batch, summary: BatchSummary): void;
}

export const batchView = (app: App, kind: "each" | "pipeline", isJson: boolean): GroupView => ({
  noun: kind === "each" ? "Batch" : "Pipeline",

  itemLine(result, path) {
    if (isJson) return inert(JSON.stringify({ ...result, path: path ?? null }));
    return result.id || result.status === "failed" ? renderItemResult(result) : undefined;
  },

  conclude({ record, summary, hasLostOutput }) {
    const report = renderBatch(record, summary, outFolderOf(app, record));
    if (isJson) tell(report);
    else print(`\n${report}`);
    const others = judged(summary.runs).filter((run) => !hasPassed(run));
    if (hasLostOutput || others.some(({ status }) => status !== "waiting")) return 1;
    return others.length > 0 ? EXIT_WAITING : 0;
  },

  show(record, summary) {
    print(isJson ? inert(JSON.stringify(summary)) : renderBatch(record, summary, outFolderOf(app, record)));
  },
});

/** How a batch went, which items did not pass, and what to do next. */
function renderBatch(record: Batch, summary: BatchSummary, out: string): string {
  const { task, id, detail, runs } = summary;
  const { work } = record;
  const isPipeline = work.kind === "pipeline";
  const saved = summary.counts.accepted ? [["Outputs", oneLine(shown(out))]] : [];
  if (saved.length > 0 && work.kind === "each" && work.merge) saved.push(["Merged", oneLine(shown(work.merge))]);
  const heading = `${oneLine(task)} ${id} ${painted(summary)}: ${tally(runs, isPipeline ? "stage" : "item")}`;
  return paragraphs([
    [heading, ...(detail ? [inert(detail)] : []), bill(summary, !isPipeline)],
    isPipeline ? renderStages(summary) : renderFailures(summary),
    table([...saved, ...nextSteps(record, summary)]),
  ]);
}

function tally(runs: ItemResult[], noun: string): string {
  const groups = Map.groupBy(runs, tallyOf);
  const parts = Array.from(groups, ([status, { length }]) => count(length, status, status));
  return `${count(runs.length, noun)}, ${parts.join(", ")}`;
}

function bill({ usd, unconfirmedUsd, budgetUsd, replayed, counts, runs }: BatchSummary, isAveraged: boolean): string {
  const accepted = isAveraged && counts.accepted;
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

const renderStages = ({ runs }: BatchSummary): string[] =>
  table(
    runs.map((run) => [
      oneLine(run.item),
      run.id ?? "",
      stateOf(run),
      run.id ? describeCost(run) : "",
      clip(oneLine(run.detail ?? ""), DETAIL_LENGTH),
    ]),
  );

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
  if (
    runs.some(
      (run) => run.reason === "input" || run.reason === "rows" || (run.status === "stopped" && !isAtOwnLimit(run)),
    )
  )
    steps.push(["Go on", resumeCommand(record, budgetAdvice(record, reason, runs))]);
  if (limit && work.kind !== "compare") steps.push(["Allow more", `errand resume ${id} --set limits.${limit}=…`]);
  return steps;
}
