import { amountOf, count, inert, oneLine } from "@errand/protocol";
import { html, raw } from "hono/html";
import type { Call } from "./calls.ts";
import { Charts } from "./charts.ts";
import { draw, type Markup } from "./frame.ts";
import type { ComparisonSummary } from "./summary.ts";
import { agentRows, attemptRows, variantRows } from "./tables.ts";

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; --rule: #8884; --quiet: #59636e; }
@media (prefers-color-scheme: dark) { :root { --quiet: #9aa4af; } }
main { max-width: 60rem; margin: 2.5rem auto 4rem; padding: 0 1.25rem; overflow-wrap: break-word; }
h1 { font-size: 1.6rem; margin: 0; }
h2 { font-size: 1.15rem; margin: 2.5rem 0 0; }
.quiet { color: var(--quiet); margin: 0.1rem 0 0.75rem; }
.verdict { font-size: 1.15rem; font-weight: 600; margin: 1.5rem 0 1rem; }
.notes { border-left: 3px solid #e08a1e; margin: 1rem 0; padding: 0.1rem 0 0.1rem 0.9rem; list-style: none; }
.wide { overflow-x: auto; }
svg { display: block; }
table { border-collapse: collapse; width: 100%; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 1rem 0.35rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
th { color: var(--quiet); font-weight: 500; vertical-align: bottom; }
.figure { text-align: right; }
td:first-child { min-width: 10rem; }
td.figure { white-space: nowrap; }
.headline td:nth-child(2) { font-weight: 700; }
`;

/**
 * The report, which has no script and fetches nothing, and each of its charts as a file.
 * @param note what the recordings say of themselves, in a replay
 */
export function reportFiles(
  summary: ComparisonSummary,
  calls: Map<string, Call[]>,
  note: string,
): Record<string, string> {
  const footnote = summary.replayed ? `Replayed from recordings: nothing was spent. ${note}` : "";
  const charts = new Charts(summary).all(calls).map((chart) => ({ ...chart, ...draw(chart, footnote) }));
  const sections = charts.map(
    ({ title, caption, inline }) => html`<h2>${title}</h2>
<p class="quiet">${inert(caption)}</p>
<div class="wide" tabindex="0">${inline}</div>
`,
  );
  return {
    "report.html": `${page(summary, sections)}\n`,
    ...Object.fromEntries(charts.map(({ name, standalone }) => [`charts/${name}.svg`, standalone])),
  };
}

function page(summary: ComparisonSummary, charts: Markup[]): Markup {
  const { id, status, detail, startedAt, replayed, variants, runs, verdict } = summary;
  const title = `${oneLine(summary.task)}: the cost of an accepted result`;
  const facts = [
    count(variants.length, "variant"),
    count(runs.length, "run"),
    `${amountOf(summary)} ${replayed ? "replayed" : "spent"}`,
  ];
  const notes = [
    ...(status === "finished" ? [] : [`This comparison is not finished. ${detail ?? ""}`]),
    ...summary.notes,
  ];
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${raw(STYLE)}</style>
</head>
<body>
<main>
<h1>${title}</h1>
<p class="quiet">${[...facts, startedAt.slice(0, 10), id].join(" · ")}</p>
<p class="verdict">${inert(verdict)}</p>
${notes.length > 0 && html`<ul class="notes">${notes.map((note) => html`<li>${inert(note)}</li>`)}</ul>`}
<div class="headline">${table(variantRows(summary), 1)}</div>
${charts}
<h2>Totals by agent</h2>
<p class="quiet">Over all of a variant's attempts.</p>
${table(agentRows(summary), 3)}
<h2>Attempts</h2>
<p class="quiet">In the order started. <code>errand log RUN</code> shows what happened in one.</p>
${table(attemptRows(summary), 4)}
</main>
</body>
</html>`;
}

/** The first row is the heading. Columns from `figuresFrom` on are aligned to the right. */
function table([head = [], ...rows]: string[][], figuresFrom: number): Markup {
  const align = (column: number): Markup | false => column >= figuresFrom && html` class="figure"`;
  return html`<div class="wide" tabindex="0"><table>
<thead><tr>${head.map((cell, column) => html`<th scope="col"${align(column)}>${cell}</th>`)}</tr></thead>
<tbody>
${rows.map((row) => html`<tr>${row.map((cell, column) => html`<td${align(column)}>${cell}</td>`)}</tr>\n`)}</tbody>
</table></div>`;
}
