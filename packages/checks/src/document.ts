/* Reads back the text that packages/documents writes of a PDF, an Office file or a scan. */

/** A stretch of the text, at its offset. `links` are the addresses that followed its words. */
export interface Piece {
  text: string;
  start: number;
  links?: Piece[];
}

export type DocumentLine =
  | { kind: "blank" }
  /** `name` is a sheet's. The rest of a mark is errand's own, and so is no source. */
  | { kind: "mark"; name?: Piece }
  | { kind: "row"; cells: Piece[] }
  | { kind: "text"; piece: Piece };

const MARK = /^\[(?:(?:Page|Slide) \d+(?:, [^:]*)?|Sheet \d+(?:, hidden)?: (.*)|Header|Body|Footer|Notes|Comments)\]$/;
const ADDED = / ?<((?:https?|mailto|tel|ftp):[^\s<>]*)>|\[\^\d+\]|\\(?=\|)/gi;
/** Stands for each character that errand added, so that offsets hold. The checks take it for invisible. */
const UNSEEN = "\u2060";

/** The last line is blank. */
export function* linesOf(text: string): Generator<DocumentLine> {
  for (const { 1: line = "", index: start } of text.matchAll(/([^\n]*)\n?/g)) {
    const mark = MARK.exec(line);
    if (mark) {
      const [, name] = mark;
      yield { kind: "mark", ...(name && { name: { text: name, start: start + line.length - name.length - 1 } }) };
    } else if (line.startsWith("| ")) {
      const cells = line.matchAll(/\| (.*?) (?=\|)/g);
      yield { kind: "row", cells: Array.from(cells, ({ 1: cell = "", index }) => pieceOf(cell, start + index + 2)) };
    } else if (line === "") yield { kind: "blank" };
    else if (!line.startsWith("|-")) yield { kind: "text", piece: pieceOf(line, start) };
  }
}

/** The text with what errand added to it made invisible. */
export function pieceOf(written: string, start: number): Piece {
  if (!/[<^\\]/.test(written)) return { text: written, start };
  const links: Piece[] = [];
  const text = written.replace(ADDED, (added: string, link: string | undefined, at: number) => {
    if (link) links.push({ text: link, start: start + at + added.indexOf(link) });
    return UNSEEN.repeat(added.length);
  });
  return { text, start, links };
}

/** The two ways in which a quote may span a row's cells: with the bars between them, and without. */
export function rowTexts(text: string): string[] {
  const rows = linesOf(text).map((line) => {
    if (line.kind === "row") return line.cells.map((cell) => cell.text).join(" ");
    return line.kind === "text" ? line.piece.text : "";
  });
  return [text.replace(/^\[.*\]$/gm, (line) => (MARK.test(line) ? "" : line)), rows.toArray().join(" ")];
}

/** Where each page or slide starts, in order. */
export function pagesOf(text: string): { page: number; start: number }[] {
  const marks = text.matchAll(/^\[(?:Page|Slide) (\d+)(?:, [^:\n]*)?\]$/gm);
  return Array.from(marks, ({ 1: page, index }) => ({ page: Number(page), start: index }));
}
