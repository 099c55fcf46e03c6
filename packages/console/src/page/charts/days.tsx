import { rectY, ruleY } from "@observablehq/plot";
import type { VNode } from "preact";
import type { Share } from "../../views/spend.ts";
import { dollars } from "../format.ts";
import { Chart, colour, DOLLAR_AXIS } from "./chart.tsx";

/** A bar stands over its day's tick, and clear of the next. */
const HALF_BAR_MS = 9 * 3600_000;

export function DaysChart({ days, replayed }: { days: Share[]; replayed: boolean }): VNode {
  return (
    <Chart
      label="Cost by day, as in the table below"
      data={days}
      draw={(width) => ({
        marginBottom: 32,
        x: { type: "utc", label: null, tickSize: 0, ticks: days.length < width / 60 ? "day" : width / 100 },
        y: DOLLAR_AXIS,
        marks: [
          rectY(days, {
            x1: ({ name }: Share) => new Date(Date.parse(name) - HALF_BAR_MS),
            x2: ({ name }: Share) => new Date(Date.parse(name) + HALF_BAR_MS),
            y: "usd",
            fill: colour("spent"),
            title: ({ name, usd }: Share) => `${name}: ${dollars(usd)}${replayed ? " replayed" : ""}`,
          }),
          ruleY([0], { stroke: colour("line") }),
        ],
      })}
    />
  );
}
