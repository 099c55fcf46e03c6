import { type AgentSummary, amountOf, clip, count, dollars, duration, inputTokens, oneLine } from "@errand/protocol";
import * as Plot from "@observablehq/plot";
import type { Call } from "./calls.ts";
import { isAccepted, isFinished } from "./figures.ts";
import { type Chart, type Key, widthOf } from "./frame.ts";
import { sum } from "./statistics.ts";
import type { Attempt, ComparisonSummary, VariantSummary } from "./summary.ts";
import { perAccepted } from "./verdict.ts";

/** Mid-tones, which show on light and on dark. */
const VARIANT_COLOURS = ["#3f86e0", "#e08a1e", "#2aa27a", "#c765b5", "#d9594c", "#8f7ae5", "#9c8a3a", "#3aa6c4"];
const AGENT_COLOURS = ["#7c6bd6", "#35a9b8", "#d9a521", "#d96a8f", "#6ba54a", "#b9784b"];
const OTHER_AGENTS = { label: "other agents", colour: "#8b949e" };
const LABEL_LENGTH = 36;
const AXIS_HEIGHT = 48;
const PLOT_HEIGHT = 320;
/** Past this many calls their dots would hide the lines. */
const DOTS_MAX = 1500;

const USD_AXIS = { tickFormat: "$f", ticks: 6, grid: true, nice: true, labelArrow: false };
const TOKEN_AXIS = { ...USD_AXIS, tickFormat: new Intl.NumberFormat("en", { notation: "compact" }).format };

/** From zero, and with some extent even where every figure is zero. */
const upTo = (figures: number[]): [number, number] => [0, figures.reduce((a, b) => Math.max(a, b), 0) || 1];
const marginFor = (labels: string[]): number => 16 + Math.max(0, ...labels.map(widthOf));
const sign = (run: Attempt): string => (isAccepted(run) ? "" : isFinished(run) ? " ×" : " …");

/** The charts of a comparison, in the order of the page. */
export class Charts {
  private readonly summary: ComparisonSummary;
  private readonly looks: Map<string, Key>;
  private readonly usd: string;
  /** For the caption of a chart that draws money. */
  private readonly caveat: string;

  constructor(summary: ComparisonSummary) {
    this.summary = summary;
    this.usd = summary.replayed ? "Replayed USD" : "USD";
    this.caveat = summary.unconfirmedUsd > 0 ? " Unconfirmed cost is not drawn." : "";
    const keyOf = ({ settings }: VariantSummary, index: number): Key => ({
      glyph: "■",
      colour: VARIANT_COLOURS[index % VARIANT_COLOURS.length] ?? "",
      label: clip(oneLine(Object.values(settings).join(", ")), LABEL_LENGTH),
    });
    this.looks = new Map(summary.variants.map((variant, index) => [variant.name, keyOf(variant, index)]));
  }

  all(calls: Map<string, Call[]>): Chart[] {
    return [
      this.costPerAccepted(),
      this.inputTokens(calls),
      this.costAndTime(),
      this.tokensByAgent(),
      this.costByAgent(),
    ];
  }

  private costPerAccepted(): Chart {
    const { variants } = this.summary;
    const keys = Object.keys(variants[0]?.settings ?? {}).join(" and ");
    const price = ({ usdPerAccepted }: VariantSummary): number => usdPerAccepted ?? 0;
    const text = (variant: VariantSummary): string =>
      `${variant.accepted > 0 ? `${amountOf(perAccepted(variant))} · ` : ""}${variant.accepted} of ${variant.attempts} accepted`;
    return {
      name: "cost-per-accepted",
      title: `${this.usd} per accepted result`,
      caption: `By ${keys}. Failed attempts and every worker are included.${this.caveat}`,
      legend: [],
      plot: {
        height: 40 * variants.length + AXIS_HEIGHT,
        marginTop: 8,
        marginBottom: 32,
        marginLeft: marginFor(variants.map(({ name }) => this.labelOf(name))),
        marginRight: marginFor(variants.map(text)),
        x: { ...USD_AXIS, nice: false, label: null, domain: upTo(variants.map(price)) },
        y: {
          type: "band",
          domain: variants.map(({ name }) => name),
          label: null,
          tickSize: 0,
          padding: 0.3,
          tickFormat: this.labelOf,
        },
        color: { type: "identity" },
        marks: [
          Plot.barX(variants, { x: price, y: "name", fill: ({ name }) => this.colourOf(name) }),
          Plot.text(variants, { x: price, y: "name", text, textAnchor: "start", dx: 8 }),
        ],
      },
    };
  }

  private inputTokens(calls: Map<string, Call[]>): Chart {
    const points = this.summary.runs.flatMap((run) =>
      (calls.get(run.id) ?? []).flatMap(({ tokens, agent, role }, index) => {
        if (!tokens) return [];
        const title = `${this.nameOf(run)}, ${agent}: ${count(inputTokens(tokens), "token")}`;
        return { run: run.id, x: index + 1, y: inputTokens(tokens), colour: this.colourOf(run.variant), role, title };
      }),
    );
    const [, last] = upTo(points.map(({ x }) => x));
    const dots = (role: string): typeof points =>
      points.length > DOTS_MAX ? [] : points.filter((one) => one.role === role);
    const at = { x: "x", y: "y", title: "title", r: 3.5 };
    return {
      name: "input-tokens",
      title: "Input tokens per call",
      caption: "A line for each run, through the calls of all its agents in the order sent. Cached tokens count.",
      legend: [...this.looks.values(), plainKey("●", "parent"), plainKey("○", "worker")],
      plot: {
        height: PLOT_HEIGHT,
        marginTop: 30,
        marginBottom: AXIS_HEIGHT,
        marginLeft: 56,
        x: {
          label: "Call",
          labelArrow: false,
          domain: [1, Math.max(2, last)],
          ticks: Math.min(10, last),
          tickFormat: wholeOnly,
          tickSize: 0,
          inset: 10,
        },
        y: { ...TOKEN_AXIS, label: "Input tokens", domain: upTo(points.map(({ y }) => y)) },
        color: { type: "identity" },
        marks: [
          Plot.line(points, { x: "x", y: "y", z: "run", stroke: "colour", strokeOpacity: 0.6 }),
          Plot.dot(dots("parent"), { ...at, fill: "colour" }),
          Plot.dot(dots("worker"), { ...at, stroke: "colour" }),
        ],
      },
    };
  }

  private costAndTime(): Chart {
    const { runs, replayed } = this.summary;
    const failed = runs.filter((run) => isFinished(run) && !isAccepted(run));
    const unfinished = runs.filter((run) => !isFinished(run));
    const colour = ({ variant }: Attempt): string => this.colourOf(variant);
    const title = (run: Attempt): string =>
      `${this.nameOf(run)}: ${run.status}, ${amountOf(run)}, ${duration(run.seconds)}`;
    const at = { x: "seconds", y: "usd", r: 5.5, title };
    const signs = [
      plainKey("●", "accepted"),
      plainKey("×", "failed"),
      ...(unfinished.length > 0 ? [plainKey("○", "unfinished")] : []),
    ];
    return {
      name: "cost-and-time",
      title: "Cost beside time",
      caption: `A mark for each attempt. Lower and further left is better.${this.caveat}`,
      legend: [...this.looks.values(), ...signs],
      plot: {
        height: PLOT_HEIGHT,
        marginTop: 30,
        marginBottom: AXIS_HEIGHT,
        marginLeft: 72,
        x: {
          label: replayed ? "Seconds, without the models' own" : "Seconds",
          labelArrow: false,
          nice: true,
          domain: upTo(runs.map(({ seconds }) => seconds)),
        },
        y: { ...USD_AXIS, label: this.usd, domain: upTo(runs.map(({ usd }) => usd)) },
        color: { type: "identity" },
        marks: [
          Plot.dot(runs.filter(isAccepted), { ...at, fill: colour, fillOpacity: 0.8 }),
          Plot.dot(failed, { ...at, stroke: colour, strokeWidth: 2.5, symbol: "times" }),
          Plot.dot(unfinished, { ...at, stroke: colour }),
        ],
      },
    };
  }

  private tokensByAgent(): Chart {
    const figure = ({ tokens }: AgentSummary): number => inputTokens(tokens) + tokens.output;
    const axis = { ...TOKEN_AXIS, label: "Input and output tokens" };
    return {
      name: "tokens-by-agent",
      title: "Tokens by agent",
      ...this.stacked(figure, (n) => count(n, "token"), axis),
    };
  }

  private costByAgent(): Chart {
    const axis = { ...USD_AXIS, label: this.usd };
    const chart = this.stacked(({ usd }) => usd, dollars, axis);
    return { name: "cost-by-agent", title: "Cost by agent", ...chart, caption: chart.caption + this.caveat };
  }

  private stacked(
    figure: (agent: AgentSummary) => number,
    show: (figure: number) => string,
    axis: Plot.ScaleOptions,
  ): Omit<Chart, "name" | "title"> {
    const runs = this.summary.variants.flatMap(({ name }) => this.summary.runs.filter((run) => run.variant === name));
    const agents = [...new Set(runs.flatMap((run) => run.agents.map(({ id }) => id)))];
    const named = agents
      .slice(0, AGENT_COLOURS.length)
      .map((label, index) => ({ label, colour: AGENT_COLOURS[index] ?? "" }));
    const keys = agents.length > named.length ? [...named, OTHER_AGENTS] : named;
    const parts = runs.flatMap((run) => {
      const groups = Map.groupBy(run.agents, ({ id }) => named.find(({ label }) => label === id) ?? OTHER_AGENTS);
      return Array.from(groups, ([{ label, colour }, members]) => {
        const x = sum(members.map(figure));
        return { y: run.id, x, colour, title: `${this.nameOf(run)}, ${label}: ${show(x)}` };
      });
    });
    const labels = new Map(runs.map((run) => [run.id, this.nameOf(run) + sign(run)]));
    return {
      caption: "A bar for each attempt. × marks one that failed.",
      legend: keys.map((key) => ({ glyph: "■", ...key })),
      plot: {
        height: 22 * runs.length + AXIS_HEIGHT + 8,
        marginTop: 8,
        marginBottom: AXIS_HEIGHT,
        marginLeft: marginFor([...labels.values()]),
        marginRight: 32,
        x: { ...axis, domain: upTo(runs.map((run) => sum(run.agents.map(figure)))) },
        y: {
          type: "band",
          domain: [...labels.keys()],
          label: null,
          tickSize: 0,
          padding: 0.25,
          tickFormat: (id) => labels.get(id),
        },
        color: { type: "identity" },
        marks: [Plot.barX(parts, { x: "x", y: "y", fill: "colour", title: "title" })],
      },
    };
  }

  private readonly labelOf = (variant: string): string => this.looks.get(variant)?.label ?? "";

  private colourOf(variant: string): string {
    return this.looks.get(variant)?.colour ?? "";
  }

  private nameOf({ variant, attempt }: Attempt): string {
    return `${this.labelOf(variant)} #${attempt}`;
  }
}

const plainKey = (glyph: string, label: string): Key => ({ glyph, label, colour: "currentColor" });

const wholeOnly = (tick: number): string => (Number.isInteger(tick) ? `${tick}` : "");
