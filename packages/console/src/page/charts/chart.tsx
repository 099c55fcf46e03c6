import { type PlotOptions, plot } from "@observablehq/plot";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** The colour that the stylesheet gives to a kind of thing, in either theme. */
export const colour = (kind: string): string => `var(--${kind})`;

const AXIS_DOLLARS = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 6 });

export const DOLLAR_AXIS = {
  grid: true,
  ticks: 4,
  tickSize: 0,
  label: null,
  nice: true,
  tickFormat: AXIS_DOLLARS.format,
};

interface ChartProps {
  /** What it shows, for whoever cannot see it. */
  label: string;
  /** Known before the chart is drawn, so that drawing it moves nothing. */
  height?: number;
  /** The chart is drawn again only when this value changes. */
  data: unknown;
  draw(width: number): PlotOptions;
}

export function Chart({ label, height = 180, data, draw }: ChartProps): VNode {
  const box = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width === 0) return;
    const figure = plot({ width, height, marginLeft: 64, marginTop: 18, marginBottom: 24, ...draw(width) });
    // The content policy allows no inline styles, so the stylesheet has what this would have said.
    figure.querySelector("style")?.remove();
    figure.setAttribute("aria-hidden", "true");
    // A link in a chart is a short cut for a pointer. The keyboard has the same ones in the text.
    for (const link of figure.querySelectorAll("a")) link.setAttribute("tabindex", "-1");
    box.current?.replaceChildren(figure);
  }, [width, JSON.stringify(data)]);
  return <figure ref={box} class="chart" style={{ height: `${height}px` }} aria-label={label} />;
}

/** `kinds` maps a colour's name to what it stands for. */
export function Legend({ kinds }: { kinds: Record<string, string> }): VNode {
  return (
    <ul class="legend" aria-label="Legend">
      {Object.entries(kinds).map(([kind, name]) => (
        <li key={kind}>
          <Swatch kind={kind} />
          {name}
        </li>
      ))}
    </ul>
  );
}

export const Swatch = ({ kind }: { kind: string }): VNode => <i class="swatch" style={{ background: colour(kind) }} />;
