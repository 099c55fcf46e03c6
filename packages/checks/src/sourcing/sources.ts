import type { ValueSource } from "@errand/protocol";
import { pagesOf, pieceOf } from "../document.ts";
import type { TextFile } from "../records/format.ts";
import type { Occurrence } from "./occurrences.ts";
import { fileOf } from "./parse.ts";
import { type SourcedCheck, Sourcing } from "./sourced.ts";
import { firstPast, type Node, type Span, type Tree } from "./tree.ts";

/** Where each value of the checks' fields stands in the inputs. A value that is deep within some encoding may be left out. */
export async function findSources(
  records: unknown[],
  checks: SourcedCheck[],
  inputs: TextFile[],
): Promise<ValueSource[]> {
  const sources: ValueSource[] = [];
  const files = new Map(inputs.map((file) => [file.path, traced(file)]));
  for (const check of checks) {
    const sourcing = await Sourcing.of(records, check, inputs);
    for (const { row, cell, occurrences } of sourcing.origins()) {
      const [occurrence] = occurrences;
      if (!occurrence) continue;
      const { path } = fileOf(sourcing.files, occurrence.first);
      const { text, starts } = files.get(path) as Traced;
      const [start, end] = spanOf(sourcing.tree, occurrence, text);
      const page = starts[firstPast(starts, (one) => one.start > start) - 1]?.page;
      sources.push({ record: row.index + 1, field: cell.column.name, file: path, ...(page && { page }), start, end });
    }
  }
  return sources.sort((a, b) => a.record - b.record);
}

type Traced = { text: string; starts: { page: number; start: number }[] };

const traced = ({ text, isDocument }: TextFile): Traced =>
  isDocument ? { text: pieceOf(text, 0).text, starts: pagesOf(text) } : { text, starts: [] };

function spanOf(tree: Tree, { first, last, from, to }: Occurrence, file: string): Span {
  return [offsetOf(tree, first, from, file, 0), offsetOf(tree, last, to, file, 1)];
}

/** One character as a file may write it: an entity, an escape, a doubled quote, or the character itself. */
const WRITTEN = /&#?\w+;|\\u[\da-fA-F]{4}|\\.|""|./gsu;
const UNSEEN = /^(?:[\s\u00ad\u200b-\u200f\u2060\ufeff]|&(?:nbsp|shy|#160|#xa0|#10|#13|#9);|\\[nrt])$/i;

/**
 * The offset in the file of a position in a leaf's searchable text. The two have the same visible characters, so it counts those.
 * Where the counts differ, as in markup that is wrapped in a string, it gives the leaf's own start or end.
 */
function offsetOf(tree: Tree, leaf: Node, position: number, file: string, side: 0 | 1): number {
  const [start, end] = tree.span(leaf);
  const count = (text: string): number => Array.from(text.replace(/\s/g, "")).length;
  const text = tree.passage(leaf)?.text ?? "";
  const [passed, total] = [count(text.slice(tree.from(leaf), position)), count(tree.text(leaf))];
  const written = file.slice(start, end);
  for (const pattern of [/\S/gu, WRITTEN]) {
    const characters = [...written.matchAll(pattern)].filter(([one]) => !UNSEEN.test(one));
    const character = characters.length === total ? characters[passed - side] : undefined;
    if (character) return start + character.index + (side === 0 ? 0 : character[0].length);
  }
  return side === 0 ? start : end;
}
