import type { RunRow } from "@errand/app/watch/run-index";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { RunsView } from "../../views/runs.ts";
import { useView } from "../api.ts";
import { count, whole } from "../format.ts";
import { Cost, Tile } from "../parts/facts.tsx";
import { Choice, Pager } from "../parts/layout.tsx";
import { Empty, Pending, StillReading } from "../parts/states.tsx";
import { link, linkHere, type Route, refine, useTitle } from "../route.ts";
import { BatchHead } from "./batch.tsx";
import { RunsTable } from "./runs-table.tsx";
import { StagesTable } from "./stages-table.tsx";

const STATUSES: RunRow["status"][] = [
  "running",
  "waiting",
  "accepted",
  "unchecked",
  "stopped",
  "rejected",
  "failed",
  "cancelled",
];

const UNFILTERED = { search: "", status: "", task: "", label: "" };

/** All runs, or those of one batch. */
export function Runs({ query, batch }: { query: Route["query"]; batch?: string }): VNode {
  const { view, problem } = useView<RunsView>("/runs", { ...query, batch });
  useTitle(batch ?? "Runs");
  const heading = batch ? <BatchHead key={batch} id={batch} overview={view?.batch} /> : <h1>Runs</h1>;
  if (view?.batch?.stages) {
    return (
      <>
        {heading}
        <StagesTable stages={view.batch.stages} totals={view.totals} />
      </>
    );
  }
  if (!view || (view.tasks.length === 0 && view.isWhole)) {
    return (
      <>
        {heading}
        {view ? <NoRuns batch={batch} /> : <Pending problem={problem} />}
      </>
    );
  }
  return (
    <>
      {heading}
      <Figures view={view} isBatch={batch !== undefined} />
      <Filters query={query} tasks={view.tasks} />
      <StillReading isWhole={view.isWhole} />
      {view.lines.total > 0 ? (
        <RunsTable lines={view.lines.items} query={query} />
      ) : (
        <Empty title="No run matches">
          <a href={linkHere(UNFILTERED)}>Clear the filters</a>
        </Empty>
      )}
      <Pager {...view.lines} />
    </>
  );
}

function NoRuns({ batch }: { batch: string | undefined }): VNode {
  return batch ? (
    <Empty title="This batch has no runs">They have not started yet, or have been removed.</Empty>
  ) : (
    <Empty title="No runs yet">
      Try <code>errand demo</code>, which needs no key, or <code>errand init</code> for a task of your own. A run
      appears here as soon as it starts.
    </Empty>
  );
}

function Figures({ view: { running, asking, totals, today }, isBatch }: { view: RunsView; isBatch: boolean }): VNode {
  const replayed = totals.real.runs === 0;
  const all = replayed ? totals.replayed : totals.real;
  const spent = isBatch ? all : today;
  return (
    <dl class="tiles">
      <Tile name="Running" note={`of ${count(totals.real.runs + totals.replayed.runs, "run")}`}>
        {whole(running)}
      </Tile>
      <Tile name="Needs you" note={asking > 0 ? <a href={link("/inbox")}>Respond now</a> : "nothing is asked"}>
        {whole(asking)}
      </Tile>
      <Tile name={isBatch ? "Cost" : "Spent today"} note={`by ${count(spent.runs, isBatch ? "run" : "real run")}`}>
        <Cost {...spent} replayed={isBatch && replayed} />
      </Tile>
      <Tile
        name="Cost per accepted result"
        note={`${whole(all.accepted)} of ${count(all.runs, replayed ? "replay" : "real run")}`}
      >
        {all.usdPerAccepted === null ? (
          "none yet"
        ) : (
          <Cost usd={all.usdPerAccepted} unconfirmedUsd={all.unconfirmedUsd / all.accepted} replayed={replayed} />
        )}
      </Tile>
    </dl>
  );
}

function Filters({ query, tasks }: { query: Route["query"]; tasks: string[] }): VNode {
  // The address follows a keystroke a moment later, and must not write an older text back.
  const [search, setSearch] = useState(query.search ?? "");
  useEffect(() => {
    if (document.activeElement?.id !== "search") setSearch(query.search ?? "");
  }, [query.search]);
  return (
    <search class="controls">
      <label class="field wide">
        Search
        <input
          id="search"
          type="search"
          placeholder="Filter by id, task or label"
          value={search}
          onInput={({ currentTarget: { value } }) => {
            setSearch(value);
            refine({ search: value });
          }}
        />
      </label>
      <Choice label="Status" name="status" value={query.status} any="Any status" options={STATUSES} />
      <Choice label="Task" name="task" value={query.task} any="Any task" options={tasks} />
      {query.label && (
        <a class="button" href={linkHere({ label: "" })} aria-label={`Remove the filter ${query.label}`}>
          <bdi>{query.label}</bdi> ×
        </a>
      )}
    </search>
  );
}
