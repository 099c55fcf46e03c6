import type { ModelCall } from "@errand/app/watch/model-calls";
import { rectY, ruleX, ruleY, text } from "@observablehq/plot";
import type { VNode } from "preact";
import { count, whole } from "../format.ts";
import { requestLink } from "../route.ts";
import { Chart, colour, Legend } from "./chart.tsx";

/** A minimum keeps the few bars of a short run from growing too wide. */
const STEPS_MIN = 8;
const CUTS_NAMED_MAX = 8;
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact" });

export const ContextLegend = (): VNode => <Legend kinds={{ cached: "Cached", fresh: "New", bad: "Cut" }} />;

interface ContextProps {
  run: string;
  agent: string;
  calls: ModelCall[];
  height: number;
}

/** The input of each of an agent's steps. A bar opens its request. */
export function ContextChart({ run, agent, calls, height }: ContextProps): VNode {
  const measured = calls.flatMap(({ step, ofSummary, tokens }) => (tokens && !ofSummary ? { step, ...tokens } : []));
  const bars = [...new Map(measured.map((bar) => [bar.step, bar])).values()];
  const cuts = calls.filter(({ afterCut }) => afterCut).map(({ step }) => step - 0.5);
  const last = bars.at(-1)?.step ?? 0;
  const largest = bars.reduce((most, { cached, fresh }) => Math.max(most, cached + fresh), 0);
  if (bars.length === 0) return <p class="hint">The provider has not measured a request of {agent}'s yet.</p>;

  type Bar = (typeof bars)[number];
  const shape = {
    x1: ({ step }: Bar) => step - 0.42,
    x2: ({ step }: Bar) => step + 0.42,
    title: ({ step, cached, fresh }: Bar) => `Step ${step}: ${whole(cached)} cached, ${whole(fresh)} new`,
    href: ({ step }: Bar) => requestLink(run, agent, step),
  };
  return (
    <Chart
      label={`The context of ${agent}: at most ${count(largest, "token")} in ${count(last, "step")}, with ${count(cuts.length, "cut")}`}
      height={height}
      data={calls}
      draw={(width) => ({
        marginLeft: 40,
        x: {
          domain: [0.5, Math.max(last, STEPS_MIN) + 0.5],
          label: null,
          tickSize: 0,
          ticks: last <= STEPS_MIN ? bars.map(({ step }) => step) : Math.min(last / 2, width / 60),
          tickFormat: "d",
        },
        y: { grid: true, ticks: 3, tickSize: 0, label: null, nice: true, tickFormat: COMPACT.format },
        marks: [
          rectY(bars, { ...shape, y1: 0, y2: "cached", fill: colour("cached") }),
          rectY(bars, { ...shape, y1: "cached", y2: (bar: Bar) => bar.cached + bar.fresh, fill: colour("fresh") }),
          ruleX(cuts, { stroke: colour("bad"), strokeDasharray: "3 2" }),
          text(cuts.length <= CUTS_NAMED_MAX ? cuts : [], {
            x: Number,
            text: () => "cut",
            frameAnchor: "top",
            dy: -13,
            fill: colour("bad"),
          }),
          ruleY([0], { stroke: colour("line") }),
        ],
      })}
    />
  );
}
