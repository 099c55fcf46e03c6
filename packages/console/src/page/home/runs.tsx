import type { VNode } from "preact";
import type { RunsView } from "../../views/runs.ts";
import { useView } from "../api.ts";
import { count, dollars, whole } from "../format.ts";
import { Cost, Tile } from "../parts/facts.tsx";
import { Paged } from "../parts/pager.tsx";
import { Empty, Pending } from "../parts/states.tsx";
import { filtersOf, link, linkHere, type Route, useTitle } from "../route.ts";
import { BatchHead } from "./batch.tsx";
import { Comparison } from "./comparison.tsx";
import { Caveats, Filters, unfiltered, useChoices } from "./filters.tsx";
import { RunsTable } from "./runs-table.tsx";
import { StagesTable } from "./stages-table.tsx";

/** All runs, or those of one batch. */
export function Runs({ route, batch }: { route: Route; batch?: string }): VNode {
  const { view, problem } = useView<RunsView>("/runs", { ...filtersOf(route), page: route.query.page, batch });
  const choices = useChoices(batch);
  useTitle(batch ?? "Runs");
  const overview = view?.batch;
  return (
    <>
      {batch ? <BatchHead id={batch} overview={overview} /> : <h1>Runs</h1>}
      {batch && overview?.kind === "compare" && <Comparison id={batch} overview={overview} />}
      {!view ? (
        <Pending problem={problem} />
      ) : overview?.stages ? (
        <StagesTable stages={overview.stages} cost={overview.cost} />
      ) : view.unfiltered === 0 && view.isWhole ? (
        <NoRuns batch={batch} />
      ) : (
        <>
          <Filters route={route} choices={choices} />
          <Figures view={view} />
          <Caveats {...view} />
          {view.lines.total > 0 ? (
            <Paged {...view.lines}>
              <RunsTable lines={view.lines.items} filters={filtersOf(route)} />
            </Paged>
          ) : (
            <Empty title="No run matches">
              <a href={linkHere(unfiltered(route))}>Clear the filters</a>
            </Empty>
          )}
        </>
      )}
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

/** The totals of the runs that the filters let through. */
function Figures({ view: { matching, running, asking, totals, today, period } }: { view: RunsView }): VNode {
  const replayed = totals.real.runs === 0 && totals.replayed.runs > 0;
  const all = replayed ? totals.replayed : totals.real;
  const runs = count(all.runs, replayed ? "replay" : "real run");
  const removed = totals.real.runs + totals.replayed.runs - matching;
  const notes = [
    `by ${runs}`,
    removed > 0 && `${whole(removed)} removed`,
    today.runs > 0 && period !== "today" && `${dollars(today.usd)} today`,
  ];
  return (
    <dl class="tiles">
      <Tile name={`Runs, ${period}`} note={`${whole(running)} running`}>
        {whole(matching)}
      </Tile>
      <Tile name="Needs you" note={asking > 0 ? <a href={link("/inbox")}>Respond now</a> : "nothing is asked"}>
        {whole(asking)}
      </Tile>
      <Tile name={`${replayed ? "Cost" : "Spent"}, ${period}`} note={notes.filter(Boolean).join(", ")}>
        <Cost {...all} replayed={replayed} />
      </Tile>
      <Tile name="Cost per accepted result" note={`${whole(all.accepted)} of ${runs}, ${period}`}>
        {all.usdPerAccepted === null ? (
          "none yet"
        ) : (
          <Cost usd={all.usdPerAccepted} unconfirmedUsd={all.unconfirmedUsd / all.accepted} replayed={replayed} />
        )}
      </Tile>
    </dl>
  );
}
