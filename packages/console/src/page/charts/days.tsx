import { rectY, ruleY } from "@observablehq/plot";
import type { VNode } from "preact";
import type { Share } from "../../views/spend.ts";
import { dollars } from "../format.ts";
import { Chart, colour, DOLLAR_AXIS } from "./chart.tsx";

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
            x: ({ name }: Share) => new Date(name),
            interval: "day",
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
