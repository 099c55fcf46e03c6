import type { RunRow } from "@errand/app/watch/run-index";
import type { VNode } from "preact";
import type { BatchRow, RunsView } from "../../views/runs.ts";
import { count, duration, whole } from "../format.ts";
import { Cost, Labels, Status, When } from "../parts/facts.tsx";
import { link, type Route } from "../route.ts";
import { WithoutRun, whyStopped } from "./batch.tsx";

export function RunsTable({ lines, query }: { lines: RunsView["lines"]["items"]; query: Route["query"] }): VNode {
  return (
    <div class="card flush">
      <table class="runs" aria-label="Runs">
        <thead>
          <tr>
            <th scope="col">Run</th>
            <th scope="col">Status</th>
            <th scope="col">Labels</th>
            <th scope="col">Started</th>
            <th scope="col" class="number">
              Time
            </th>
            <th scope="col" class="number">
              Cost
            </th>
          </tr>
        </thead>
        <tbody>
          {lines.map((line) =>
            "run" in line ? (
              <RunLine key={line.run.id} run={line.run} />
            ) : (
              <BatchLine key={line.batch.id} batch={line.batch} query={query} />
            ),
          )}
        </tbody>
      </table>
    </div>
  );
}

function RunLine({ run }: { run: RunRow }): VNode {
  const { id, task, status, detail, inbox, reused } = run;
  const why = inbox.length > 0 ? `${count(inbox.length, "item")} in the inbox` : status !== "cancelled" && detail;
  return (
    <tr>
      <th scope="row">
        <a href={link(`/runs/${id}`)}>
          <bdi>{task}</bdi> <span class="id">{id}</span>
        </a>
      </th>
      <td>
        <Status status={status} /> {reused && <span class="hint">reused a script</span>}
        {why && <p class="hint why">{why}</p>}
      </td>
      <Particulars {...run} />
      <td class="number">
        <Cost {...run} />
      </td>
    </tr>
  );
}

/** A batch's row links to the batch's runs, with the same filters. */
function BatchLine({ batch, query }: { batch: BatchRow; query: Route["query"] }): VNode {
  const { real, replayed } = batch.totals;
  const { overview, matching } = batch;
  const runs = real.runs + replayed.runs;
  return (
    <tr>
      <th scope="row">
        <a href={link(`/batches/${batch.id}`, { ...query, page: undefined })}>
          <bdi>{batch.task}</bdi>{" "}
          <span class="tag">
            {overview?.kind === "pipeline" ? "pipeline" : "batch"} of {whole(overview?.items ?? runs)}
          </span>{" "}
          <span class="id">{batch.id}</span>
        </a>
        {matching < runs && (
          <p class="hint">
            {whole(matching)} of {count(runs, "run")} match
          </p>
        )}
      </th>
      <td>
        <div class="meta">
          {batch.statuses.map(([status, its]) => (
            <Status key={status} status={status} count={whole(its)} />
          ))}
          {overview && <WithoutRun overview={overview} />}
        </div>
        {overview?.stop && (
          <p class="hint">
            {whyStopped(overview.stop.reason)}.<br />
            <code>{overview.stop.command}</code>
          </p>
        )}
      </td>
      <Particulars {...batch} />
      <td class="number">
        {real.runs > 0 && <Cost {...real} replayed={false} />} {replayed.runs > 0 && <Cost {...replayed} replayed />}
      </td>
    </tr>
  );
}

function Particulars({ labels, startedAt, seconds }: Pick<RunRow, "labels" | "startedAt" | "seconds">): VNode {
  return (
    <>
      <td>
        <Labels labels={labels} />
      </td>
      <td>
        <When time={startedAt} />
      </td>
      <td class="number">{duration(seconds * 1000)}</td>
    </>
  );
}
