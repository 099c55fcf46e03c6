import { oneLine } from "@errand/protocol";
import * as Plot from "@observablehq/plot";
import stringWidth from "fast-string-width";
import { html, raw } from "hono/html";
import { parseHTML } from "linkedom";

const WIDTH = 760;
const FONT_SIZE = 13;
const LINE_HEIGHT = 20;
/** Text cannot be measured without a browser. This is a wide guess at one character. */
const CHARACTER_WIDTH = 0.56 * FONT_SIZE;
/** This grey has a contrast of 4 or more with both white and near black. */
const AS_A_FILE = 'xmlns="http://www.w3.org/2000/svg" color="#737d88"';

export interface Key {
  glyph: string;
  colour: string;
  label: string;
}

export interface Chart {
  /** The name of the chart's file. */
  name: string;
  title: string;
  caption: string;
  legend: Key[];
  plot: Plot.PlotOptions & { height: number };
}

/** Markup in which whatever was put in has been escaped. */
export type Markup = ReturnType<typeof html>;

export const widthOf = (text: string): number => Math.ceil(stringWidth(text) * CHARACTER_WIDTH);

/** A chart for the page, which gives it its heading and its ink; and as a file of its own, with no background. */
export function draw(chart: Chart, footnote: string): { inline: Markup; standalone: string } {
  const { document } = parseHTML("<!doctype html><html><body></body></html>");
  const plot = Plot.plot({ document, width: WIDTH, figure: false, ...chart.plot });
  plot.querySelector("style")?.remove();

  function frame(heading: string[], footing: string[], attributes: string): Markup {
    const legend = layOut(chart.legend, heading.length);
    const top = LINE_HEIGHT * ((legend.at(-1)?.line ?? heading.length - 1) + 1.5);
    const height = top + chart.plot.height + LINE_HEIGHT * footing.length;
    const baseline = (line: number): number => LINE_HEIGHT * line + FONT_SIZE + 2;
    return html`<svg role="img" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="system-ui, sans-serif" font-size="${FONT_SIZE}" fill="currentColor" ${raw(attributes)}>
<title>${chart.title}</title>
${heading.map((text, line) => html`<text y="${baseline(line)}" ${line === 0 && raw('font-size="16" font-weight="600"')}>${text}</text>`)}
${legend.map(({ glyph, colour, label, x, line }) => html`<text x="${x}" y="${baseline(line)}"><tspan fill="${colour}">${glyph}</tspan> ${label}</text>`)}
<g transform="translate(0,${top})" text-anchor="middle">${raw(plot.innerHTML)}</g>
${footing.map((text, line) => html`<text y="${top + chart.plot.height + baseline(line)}" font-size="12">${text}</text>`)}
</svg>`;
  }
  const standalone = frame([chart.title, ...wrap(chart.caption)], wrap(footnote), AS_A_FILE);
  return { inline: frame([], [], ""), standalone: `${standalone}\n` };
}

function layOut(keys: Key[], firstLine: number): (Key & { x: number; line: number })[] {
  let [next, line] = [0, firstLine];
  return keys.map((key) => {
    const width = widthOf(`${key.glyph} ${key.label}`) + 2 * FONT_SIZE;
    if (next > 0 && next + width > WIDTH) [next, line] = [0, line + 1];
    next += width;
    return { ...key, x: next - width, line };
  });
}

function wrap(text: string): string[] {
  const lines: string[] = [];
  for (const word of oneLine(text).split(" ").filter(Boolean)) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(`${last} ${word}`) <= WIDTH) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}
