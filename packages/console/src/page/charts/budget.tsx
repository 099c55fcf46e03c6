import type { Balance } from "@errand/app/watch/trace";
import { areaY, lineY, type Markish, ruleY } from "@observablehq/plot";
import type { VNode } from "preact";
import { dollars, duration, percent } from "../format.ts";
import { Cost } from "../parts/facts.tsx";
import { Chart, colour, DOLLAR_AXIS, Swatch } from "./chart.tsx";

const KINDS = { spent: "Spent", unconfirmed: "Unconfirmed", reserved: "Reserved" };
const COLUMNS = ["spent", "unconfirmed", "reserved"] as const;
/** A limit that is further off would flatten the chart, and the bar above it shows it anyway. */
const NEAR_SHARE = 0.3;

const heldIn = ({ spent, unconfirmed, reserved }: Balance): number => spent + unconfirmed + reserved;

/** A run's money against its limit: now, and over its `ms`. */
export function Budget({
  balances,
  ms,
  replayed,
}: {
  balances: Balance[];
  ms: number;
  replayed: boolean;
}): VNode | null {
  const now = balances.at(-1);
  if (!now) return null;
  // A little past the end, or the last balance would have no width.
  const points = [...balances, { ...now, ms: 1.02 * Math.max(ms, now.ms, 1) }];
  // Each area is drawn over the previous area. Stacking would add up balances that share a millisecond.
  const layer = (kind: string, top: (balance: Balance) => number): Markish =>
    areaY(points, { x: "ms", y1: 0, y2: top, fill: colour(kind), curve: "step-after" });
  const peak = Math.max(...balances.map(heldIn));
  const isNear = peak >= NEAR_SHARE * now.limit;
  const share = (usd: number): number => (now.limit > 0 ? usd / now.limit : 0);
  return (
    <>
      <div class="meter" role="img" aria-label={`${percent(share(heldIn(now)))} of the limit is taken`}>
        {COLUMNS.map(
          (kind) =>
            now[kind] > 0 && <i key={kind} style={{ width: `${100 * share(now[kind])}%`, background: colour(kind) }} />,
        )}
      </div>
      <dl class="ledger">
        {COLUMNS.map((kind) => (
          <div key={kind}>
            <dt>
              <Swatch kind={kind} />
              {replayed && kind === "spent" ? "Cost" : KINDS[kind]}
            </dt>
            <dd>
              <Cost usd={now[kind]} replayed={replayed && now[kind] > 0} />
            </dd>
          </div>
        ))}
        <div>
          <dt>Limit</dt>
          <dd>{dollars(now.limit)}</dd>
        </div>
      </dl>
      {peak > 0 && (
        <Chart
          label="Spent, unconfirmed and reserved money over the run's time"
          data={points}
          draw={(width) => ({
            x: { label: null, tickSize: 0, ticks: width / 110, tickFormat: duration },
            y: DOLLAR_AXIS,
            marks: [
              layer("reserved", heldIn),
              layer("unconfirmed", ({ spent, unconfirmed }) => spent + unconfirmed),
              layer("spent", ({ spent }) => spent),
              isNear
                ? lineY(points, {
                    x: "ms",
                    y: "limit",
                    curve: "step-after",
                    stroke: colour("bad"),
                    strokeDasharray: "4 3",
                  })
                : null,
              ruleY([0], { stroke: colour("line") }),
            ],
          })}
        />
      )}
    </>
  );
}
