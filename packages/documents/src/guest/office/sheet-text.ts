import { type Block, linked, type Section } from "../../text.ts";
import type { Archive } from "./archive.ts";
import { stringOf } from "./cells.ts";
import { drawingBlocks } from "./drawings.ts";
import { columnOf, type SheetPart } from "./xlsx.ts";
import { child, childrenOf, findAll } from "./xml.ts";

/** A sheet's cells, then what is drawn over them, then its comments. */
export function sheetSections(archive: Archive, sheet: SheetPart, number: number): Section[] {
  const { name, isHidden, path } = sheet;
  const drawn = archive.related(path, "drawing").flatMap((part) => drawingBlocks(archive, part, archive.read(part)));
  const comments = archive
    .related(path, "comments")
    .flatMap((part) => findAll(archive.read(part), "comment"))
    .map((comment) => `${comment.attributes.ref}: ${stringOf(child(comment, "text"))}`);
  return [
    { mark: `Sheet ${number}${isHidden ? ", hidden" : ""}: ${name}`, blocks: [...tablesOf(archive, sheet), ...drawn] },
    ...(comments.length > 0 ? [{ mark: "Comments", blocks: comments }] : []),
  ];
}

/** An empty row ends a table, and lone cells above a table are its titles. Empty columns are left out. */
function tablesOf(archive: Archive, { rows, path, rest }: SheetPart): Block[] {
  const relationships = archive.relationships(path);
  const links = new Map(
    childrenOf(child(rest, "hyperlinks"), "hyperlink").map(({ attributes: { ref = "", ":id": id } }) => [
      `${/\d+/.exec(ref)} ${columnOf(ref)}`,
      relationships.get(id)?.target,
    ]),
  );
  const used = new Set<number>();
  for (const { cells } of rows) for (const [column, cell] of cells.entries()) if (cell) used.add(column);
  const columns = [...used].sort((a, b) => a - b);

  const blocks: Block[] = [];
  let table: string[][] | undefined;
  for (const [at, { number, cells }] of rows.entries()) {
    if (rows[at - 1]?.number !== number - 1) table = undefined;
    const texts = columns
      .slice(0, columns.findLastIndex((column) => column < cells.length) + 1)
      .map((column) => linked(cells[column]?.text ?? "", links.size ? links.get(`${number} ${column}`) : undefined));
    if (table) table.push(texts);
    else if (columns.length > 1 && texts.filter(Boolean).length === 1) blocks.push(texts.join(""));
    else {
      table = [columns.map((_, column) => texts[column] ?? "")];
      blocks.push(table);
    }
  }
  return blocks;
}
