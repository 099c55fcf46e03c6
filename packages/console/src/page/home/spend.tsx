import type { ComponentChildren, VNode } from "preact";
import type { ChoicesView } from "../../views/filter.ts";
import type { Share, Spending, SpendView } from "../../views/spend.ts";
import { useView } from "../api.ts";
import { DaysChart } from "../charts/days.tsx";
import { percent, whole } from "../format.ts";
import { Cost, Tile, withLabel } from "../parts/facts.tsx";
import { Choice } from "../parts/fields.tsx";
import { Card, Grid } from "../parts/layout.tsx";
import { Empty, Pending } from "../parts/states.tsx";
import { filtersOf, link, linkHere, type Route, useTitle } from "../route.ts";
import { Caveats, Filters, useChoices } from "./filters.tsx";

const SHARES_MAX = 400;

export function Spend({ route }: { route: Route }): VNode {
  const choices = useChoices();
  const by = route.query.by ?? choices?.keys[0];
  const { view, problem } = useView<SpendView>(choices && "/spend", { ...filtersOf(route), by });
  useTitle("Spend");
  return (
    <>
      <h1>Spend</h1>
      <Filters route={route} choices={choices} />
      {view ? <Both view={view} route={route} keys={choices?.keys ?? []} /> : <Pending problem={problem} />}
    </>
  );
}

interface SpendProps {
  view: SpendView;
  route: Route;
  keys: ChoicesView["keys"];
}

function Both(props: SpendProps): VNode {
  const { real, replayed, period } = props.view;
  return (
    <>
      {real.totals.runs > 0 ? (
        <Breakdown {...props} spending={real} replayed={false} />
      ) : (
        <>
          <Empty title="Nothing was spent">No real run fits the filters and the period, {period}.</Empty>
          <Caveats {...props.view} />
        </>
      )}
      {replayed.totals.runs > 0 && (
        <>
          <div class="divide">
            <h2>Replayed runs</h2>
            <p class="hint">These costs are the recordings'. Nothing was spent, and none of it is counted above.</p>
          </div>
          <Breakdown {...props} spending={replayed} replayed />
        </>
      )}
    </>
  );
}

function Breakdown({
  view,
  route,
  keys,
  spending,
  replayed,
}: SpendProps & { spending: Spending; replayed: boolean }): VNode {
  const { totals, byDay, byTask, byModel, byLabel } = spending;
  const { period } = view;
  const title = (by: string): string => `${replayed ? "Replayed cost by" : "By"} ${by}`;
  return (
    <>
      <dl class="tiles">
        <Tile name={`${replayed ? "Cost" : "Spent"}, ${period}`} note="at the providers' usage figures">
          <Cost usd={totals.usd} replayed={replayed} />
        </Tile>
        <Tile name={`Unconfirmed, ${period}`} note="at most, where no usage came">
          <Cost usd={totals.unconfirmedUsd} replayed={replayed} />
        </Tile>
        <Tile name={`Accepted, ${period}`} note={`${percent(totals.accepted / totals.runs)} of ${whole(totals.runs)}`}>
          {whole(totals.accepted)}
        </Tile>
        <Tile name="Cost per accepted result" note={`${period}, failed runs included`}>
          {totals.usdPerAccepted === null ? "none yet" : <Cost usd={totals.usdPerAccepted} replayed={replayed} />}
        </Tile>
      </dl>
      {!replayed && <Caveats {...view} />}
      {keys.length > 0 && (
        <Card
          title={title("label")}
          aside={
            replayed === (view.real.totals.runs === 0) && (
              <Choice
                label="Label's key"
                name="by"
                value={route.query.by}
                any={keys[0] ?? ""}
                options={keys.slice(1)}
              />
            )
          }
        >
          <Shares by="Label" shares={byLabel} replayed={replayed} linkTo={withLabel} />
        </Card>
      )}
      <Card title={title("day")} aside={<span class="hint">The UTC day on which a run started</span>}>
        {byDay.length > 1 && <DaysChart days={byDay} replayed={replayed} />}
        <Shares
          by="Day"
          shares={byDay}
          replayed={replayed}
          linkTo={(day) => link("/", { ...filtersOf(route), days: undefined, from: day, to: day })}
        />
      </Card>
      <Card title={title("task")}>
        <Shares by="Task" shares={byTask} replayed={replayed} linkTo={(task) => linkHere({ task })} />
      </Card>
      <Card title={title("model")} aside={<span class="hint">A run counts under each model that it called</span>}>
        <Shares by="Model" shares={byModel} replayed={replayed} />
      </Card>
    </>
  );
}

interface SharesProps {
  by: string;
  shares: Share[];
  replayed: boolean;
  linkTo?(name: string): string;
}

function Shares({ by, shares, replayed, linkTo }: SharesProps): VNode {
  const cellsOf = ({ name, runs, accepted, usdPerAccepted, ...cost }: Share): ComponentChildren[] => [
    name && linkTo ? <a href={linkTo(name)}>{name}</a> : name || "Without that label, or removed",
    whole(runs),
    whole(accepted),
    <Cost {...cost} replayed={replayed} />,
    usdPerAccepted === null ? "–" : <Cost usd={usdPerAccepted} replayed={replayed} />,
  ];
  return (
    <>
      {shares.length > SHARES_MAX && (
        <p class="hint">
          These are the first {SHARES_MAX} of {whole(shares.length)}. A filter finds any other.
        </p>
      )}
      <Grid
        label={`${replayed ? "Replayed cost" : "Spend"} by ${by.toLowerCase()}`}
        head={[by, "Runs", "Accepted", "Cost", "Per accepted"]}
        rows={shares.slice(0, SHARES_MAX).map(cellsOf)}
        firstNumber={1}
      />
    </>
  );
}
