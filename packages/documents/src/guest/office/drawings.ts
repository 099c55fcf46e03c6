/* DrawingML, in which all three formats write shapes, charts and diagrams, and in which a slide is written. */
import { format } from "numfmt";
import { type Block, linked, raised } from "../../text.ts";
import type { Archive } from "./archive.ts";
import { child, childrenOf, type Element, findAll, isTrue } from "./xml.ts";

/** The text, tables, charts and diagrams below an element of the part at `path`. */
export function drawingBlocks(archive: Archive, path: string, element: Element): Block[] {
  const relationships = archive.relationships(path);
  const linesOf = (body: Element): string[] =>
    findAll(body, "p").map(({ children }) =>
      children
        .map((run) => {
          if (run.name === "br") return "\n";
          const text = findAll(run, "t").reduce((all, one) => all + one.text, "");
          const address = relationships.get(child(run, "rPr", "hlinkClick")?.attributes[":id"])?.target;
          return linked(Number(child(run, "rPr")?.attributes.baseline) > 0 ? raised(text) : text, address);
        })
        .join(""),
    );
  return findAll(element, "txBody", "tbl", "chart", "relIds").flatMap((one): Block[] => {
    if (one.name === "txBody") return [linesOf(one).join("\n")];
    if (one.name === "tbl") {
      const rows: string[][] = [];
      for (const row of childrenOf(one, "tr")) {
        const textOf = (cell: Element, at: number): string =>
          isTrue(cell.attributes.vMerge) ? labelAbove(rows, at) : linesOf(cell).join(" ");
        rows.push(childrenOf(row, "tc").map(textOf));
      }
      return [rows];
    }
    const part = relationships.get(one.attributes[":id"] ?? one.attributes.dm)?.target;
    if (part === undefined || !archive.has(part)) return [];
    const root = archive.read(part);
    return one.name === "relIds" ? [linesOf(root).join("\n")] : [linesOf(root).join("\n"), chartTable(root)];
  });
}

/** A label that is merged over several rows belongs to each of them. An amount is not repeated, or it would count twice. */
export function labelAbove(rows: string[][], column: number): string {
  const text = rows.at(-1)?.[column] ?? "";
  return /\p{L}/u.test(text.replace(/\b[A-Z]{3} ?(?=\d)|(?<=\d) ?[A-Z]{3}\b/, "")) ? text : "";
}

/** The values that a chart has saved, with a row for each category and a column for each series. */
function chartTable(chart: Element): string[][] {
  const pointsOf = (series: Element | undefined, ...names: string[]): Map<string | undefined, string> => {
    const [data] = findAll(series, ...names);
    const code = findAll(data, "formatCode")[0]?.text ?? "General";
    return new Map(
      findAll(data, "pt").map((point) => {
        const text = child(point, "v")?.text ?? "";
        const isFormatted = code !== "General" && Number.isFinite(Number(text));
        return [point.attributes.idx, isFormatted ? format(code, Number(text), { throws: false }) : text];
      }),
    );
  };
  const series = findAll(chart, "ser");
  const categories = pointsOf(series[0], "cat", "xVal");
  const values = series.map((one) => pointsOf(one, "val", "yVal"));
  const indexes = new Set(values.flatMap((points) => [...points.keys()]));
  return [
    ["", ...series.map((one) => findAll(child(one, "tx"), "v")[0]?.text ?? "")],
    ...Array.from(indexes, (index) => [categories, ...values].map((points) => points.get(index) ?? "")),
  ];
}
