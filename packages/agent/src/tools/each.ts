import {
  clip,
  count,
  type Delegation,
  type DelegationOutcome,
  type FileData,
  parseExactly,
  RESULTS_FOLDER,
  realPath,
  type ToolResult,
  UsageError,
  usd,
  workspacePath,
} from "@errand/protocol";
import { inChunks, isTableFile, readTableFile } from "@errand/tables";
import type { Agent } from "../agent.ts";
import { ToolError } from "../errors.ts";
import { unquote } from "./numerals.ts";

const ITEM_MAX = 24_000;
const FAILURES_NAMED_MAX = 5;
const ITEM_GIST_MAX = 80;
const WHY_MAX = 160;

type Each = NonNullable<Delegation["each"]>;

/**
 * The rows of a table, or else the files that a glob matches.
 * @param chunk how many of those make one item, each on a line of its own
 */
export async function itemsOf({ workspace }: Agent, written: string, chunk = 1): Promise<Each> {
  const from = workspacePath(written) ?? "";
  if (!workspace.refs.has(from) || !isTableFile(from)) {
    const isWanted = (path: string): boolean => from.startsWith(RESULTS_FOLDER) || !path.startsWith(RESULTS_FOLDER);
    // A worker gets no other item, so a link stands for its target.
    const targets = workspace
      .require(written)
      .filter(isWanted)
      .map((path) => realPath(workspace.refs, path) ?? path);
    return {
      items: joinChunks(
        targets.filter((path) => workspace.refs.has(path)),
        chunk,
      ),
    };
  }
  const text = await workspace.read(from);
  const lines = /\.(jsonl|ndjson)$/i.test(from)
    ? text.split("\n").map((line) => line.trim())
    : await rowsOf(from, { content: await workspace.files.bytes(from), text });
  const bad = lines.findIndex((line) => line && (line.length > ITEM_MAX || unquote(line) === line));
  if (bad >= 0) {
    throw new ToolError(
      `Nothing started: line ${bad + 1} of ${from} is not one JSON value of up to ${count(ITEM_MAX, "character")}.`,
    );
  }
  const items = joinChunks(lines.filter(Boolean), chunk);
  if (items.length === 0) throw new ToolError(`Nothing started: ${from} is empty.`);
  return { items, from };
}

/** Each row as JSON, with its number unless the table has a column of that name. */
async function rowsOf(path: string, file: FileData): Promise<string[]> {
  const { rows } = await readTableFile(path, file).catch((error: unknown) => {
    throw error instanceof UsageError ? new ToolError(`Nothing started: ${error.message}`) : error;
  });
  return rows.map((cells, index) => JSON.stringify({ row: index + 1, ...cells }));
}

/** Long lines make a smaller chunk. */
function joinChunks(lines: string[], chunk: number): string[] {
  const chunks = inChunks(lines, { items: chunk, length: ITEM_MAX }, (line) => line.length);
  return chunks.map((group) => group.join("\n"));
}

/** The result of a fan-out. Its length does not grow with the number of items, because the reports go into one file. */
export async function renderFanOut(agent: Agent, key: string, outcomes: DelegationOutcome[]): Promise<ToolResult> {
  const started = outcomes.flatMap((outcome) => ("started" in outcome ? outcome.started : []));
  if (started.length > 0) return { text: JSON.stringify({ workers: started, status: "running" }) };
  const reported = outcomes.flatMap((outcome) => ("worker" in outcome ? outcome : []));
  const valueOfLine = (line: string): unknown =>
    agent.workspace.refs.has(line) || unquote(line) === line ? line : parseExactly(line);
  const lines = reported.map(({ worker, item = "", report }) => ({
    item: item.includes("\n") ? item.split("\n").map(valueOfLine) : valueOfLine(item),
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
