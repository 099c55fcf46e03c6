import type { RunRow } from "@errand/app/watch/run-index";
import type { VNode } from "preact";
import type { BatchRow, RunsView } from "../../views/runs.ts";
import { count, duration, whole } from "../format.ts";
import { Cost, Labels, Status, When } from "../parts/facts.tsx";
import { link, type Query } from "../route.ts";
import { NOUNS, Tally, whyStopped } from "./batch.tsx";

export function RunsTable({ lines, filters }: { lines: RunsView["lines"]["items"]; filters: Query }): VNode {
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
              <BatchLine key={line.batch.id} batch={line.batch} filters={filters} />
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
        {run.from && <p class="hint">from {run.from.run}</p>}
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
function BatchLine({ batch, filters }: { batch: BatchRow; filters: Query }): VNode {
  const { real, replayed } = batch.totals;
  const { overview } = batch;
  const matching = batch.matching.real.runs + batch.matching.replayed.runs;
  const runs = real.runs + replayed.runs;
  return (
    <tr>
      <th scope="row">
        <a href={link(`/batches/${batch.id}`, filters)}>
          <bdi>{batch.task}</bdi>{" "}
          <span class="tag">
            {NOUNS[overview?.kind ?? "each"]} of {whole(overview?.items ?? runs)}
          </span>{" "}
          <span class="id">{batch.id}</span>
        </a>
        {matching < runs && (
          <p class="hint">
            {whole(matching)} of {count(runs, "run")} match, costing <Costs {...batch.matching} />
          </p>
        )}
      </th>
      <td>
        <div class="meta">
          <Tally tally={overview?.tally ?? batch.statuses} />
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
        <Costs {...batch.totals} />
      </td>
    </tr>
  );
}

const Costs = ({ real, replayed }: BatchRow["totals"]): VNode => (
  <>
    {real.runs > 0 && <Cost {...real} replayed={false} />} {replayed.runs > 0 && <Cost {...replayed} replayed />}
  </>
);

function Particulars({ labels, startedAt, seconds }: Pick<RunRow, "labels" | "startedAt" | "seconds">): VNode {
  return (
    <>
      <td>
        <Labels labels={labels} narrows />
      </td>
      <td>
        <When time={startedAt} />
      </td>
      <td class="number">{duration(seconds * 1000)}</td>
    </>
  );
}
