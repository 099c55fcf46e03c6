import type { VNode } from "preact";
import type { Share, Spending, SpendView } from "../../views/spend.ts";
import { useView } from "../api.ts";
import { DaysChart } from "../charts/days.tsx";
import { percent, whole } from "../format.ts";
import { Cost, Tile } from "../parts/facts.tsx";
import { Card, Choice, Scrolling } from "../parts/layout.tsx";
import { Empty, Pending, StillReading } from "../parts/states.tsx";
import { type Route, useTitle } from "../route.ts";

const PERIODS: [string, string][] = [
  ["1", "Today"],
  ["7", "Last 7 days"],
  ["30", "Last 30 days"],
];

export function Spend({ query }: { query: Route["query"] }): VNode {
  const { view, problem } = useView<SpendView>("/spend", query);
  useTitle("Spend");
  return (
    <>
      <div class="heading">
        <h1>Spend</h1>
        <Choice label="Period" name="days" value={query.days} any="All time" options={PERIODS} />
      </div>
      {view ? <Both {...view} /> : <Pending problem={problem} />}
    </>
  );
}

function Both({ real, replayed, isWhole }: SpendView): VNode {
  return (
    <>
      <StillReading isWhole={isWhole} />
      {real.totals.runs > 0 ? (
        <Breakdown spending={real} replayed={false} />
      ) : (
        <Empty title="Nothing was spent">No real run started in this period.</Empty>
      )}
      {replayed.totals.runs > 0 && (
        <>
          <div class="divide">
            <h2>Replayed runs</h2>
            <p class="hint">These costs are the recordings'. Nothing was spent, and none of it is counted above.</p>
          </div>
          <Breakdown spending={replayed} replayed />
        </>
      )}
    </>
  );
}

function Breakdown({ spending, replayed }: { spending: Spending; replayed: boolean }): VNode {
  const { totals, byDay, byTask, byModel } = spending;
  const title = (by: string): string => `${replayed ? "Replayed cost by" : "By"} ${by}`;
  return (
    <>
      <dl class="tiles">
        <Tile name={replayed ? "Cost" : "Spent"} note="at the providers' usage figures">
          <Cost usd={totals.usd} replayed={replayed} />
        </Tile>
        <Tile name="Unconfirmed" note="at most, where no usage came">
          <Cost usd={totals.unconfirmedUsd} replayed={replayed} />
        </Tile>
        <Tile name="Accepted" note={`${percent(totals.accepted / totals.runs)} of ${whole(totals.runs)}`}>
          {whole(totals.accepted)}
        </Tile>
        <Tile name="Cost per accepted result" note="failed runs included">
          {totals.usdPerAccepted === null ? "none yet" : <Cost usd={totals.usdPerAccepted} replayed={replayed} />}
        </Tile>
      </dl>
      <Card title={title("day")} aside={<span class="hint">The UTC day on which a run started</span>}>
        {byDay.length > 1 && <DaysChart days={byDay} replayed={replayed} />}
        <Shares by="Day" shares={byDay} replayed={replayed} />
      </Card>
      <Card title={title("task")}>
        <Shares by="Task" shares={byTask} replayed={replayed} />
      </Card>
      <Card title={title("model")} aside={<span class="hint">A run counts under each model that it called</span>}>
        <Shares by="Model" shares={byModel} replayed={replayed} />
      </Card>
    </>
  );
}

function Shares({ by, shares, replayed }: { by: string; shares: Share[]; replayed: boolean }): VNode {
  return (
    <Scrolling label={`${replayed ? "Replayed cost" : "Spend"} by ${by.toLowerCase()}`}>
      <table class="shares">
        <thead>
          <tr>
            <th scope="col">{by}</th>
            {["Runs", "Accepted", "Cost", "Per accepted"].map((name) => (
              <th key={name} scope="col" class="number">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shares.map((share) => (
            <tr key={share.name}>
              <th scope="row">{share.name}</th>
              <td class="number">{whole(share.runs)}</td>
              <td class="number">{whole(share.accepted)}</td>
              <td class="number">
                <Cost {...share} replayed={replayed} />
              </td>
              <td class="number">
                {share.usdPerAccepted === null ? "–" : <Cost usd={share.usdPerAccepted} replayed={replayed} />}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scrolling>
  );
}
