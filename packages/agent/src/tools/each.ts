import {
  clip,
  count,
  type Delegation,
  type DelegationOutcome,
  parseExactly,
  RESULTS_FOLDER,
  type ToolResult,
  usd,
  workspacePath,
} from "@errand/protocol";
import type { Agent } from "../agent.ts";
import { ToolError } from "../errors.ts";
import { unquote } from "./numerals.ts";

const LINE_MAX = 24_000;
const FAILURES_NAMED_MAX = 5;
const ITEM_GIST_MAX = 80;
const WHY_MAX = 160;

type Each = NonNullable<Delegation["each"]>;

/** The lines of a JSONL file, or else the files that a glob matches. */
export async function itemsOf({ workspace }: Agent, written: string): Promise<Each> {
  const from = workspacePath(written) ?? "";
  if (!workspace.refs.has(from) || !/\.(jsonl|ndjson)$/i.test(from)) {
    return {
      items: workspace
        .require(written)
        .filter((path) => from.startsWith(RESULTS_FOLDER) || !path.startsWith(RESULTS_FOLDER)),
    };
  }
  const lines = (await workspace.read(from)).split("\n").map((line) => line.trim());
  const bad = lines.findIndex((line) => line && (line.length > LINE_MAX || unquote(line) === line));
  if (bad >= 0) {
    throw new ToolError(
      `Nothing started: line ${bad + 1} of ${from} is not one JSON value of up to ${count(LINE_MAX, "character")}.`,
    );
  }
  const items = lines.filter(Boolean);
  if (items.length === 0) throw new ToolError(`Nothing started: ${from} is empty.`);
  return { items, from };
}

/** The result of a fan-out. Its length does not grow with the number of items, because the reports go into one file. */
export async function renderFanOut(agent: Agent, key: string, outcomes: DelegationOutcome[]): Promise<ToolResult> {
  const reported = outcomes.flatMap((outcome) => ("worker" in outcome ? outcome : []));
  const lines = reported.map(({ worker, item = "", report }) => ({
    item: agent.workspace.refs.has(item) || unquote(item) === item ? item : parseExactly(item),
    worker,
    status: report.status,
    summary: report.summary,
    files: report.files.map((path) => `${worker}/${path}`),
    data: report.data,
    checked: report.checked,
    unsure: report.unsure,
    host: [...(report.effects?.map((call) => `It had called ${call}`) ?? []), ...report.facts],
  }));
  const reports = `${RESULTS_FOLDER}${key}.reports.jsonl`;
  await agent.workspace.write([[reports, lines.map((line) => `${JSON.stringify(line)}\n`).join("")]]);

  const failed = reported.filter(({ report }) => report.status !== "done" || report.refuted);
  const failures = failed.slice(0, FAILURES_NAMED_MAX).map(({ worker, item = "", report }) => ({
    item: clip(item, ITEM_GIST_MAX),
    worker,
    status: report.status,
    why: clip(report.status === "done" ? report.facts.join(" ") : report.summary, WHY_MAX),
  }));
  const rendered = {
    items: reported.length,
    done: reported.length - failed.length,
    failed: failed.length,
    cost: usd(reported.reduce((sum, { nanos }) => sum + nanos, 0)),
    reports,
    eachLineHas: "item, worker, status, summary, files, data?, host",
    [failed.length > failures.length ? "firstFailures" : "failures"]: failures,
  };
  return { text: JSON.stringify(rendered) };
}
