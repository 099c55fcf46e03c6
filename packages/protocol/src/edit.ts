import { z } from "zod";
import { FileChanges } from "./files.ts";
import { Reply, ToolResult, type Turn } from "./model.ts";

const place = z.int().nonnegative();

/** A stretch of the turns after an edit, in terms of those before it, so that what stays is not stored again. */
export const Piece = z.union([
  /** The turns from one place up to another. */
  z.object({ keep: z.tuple([place, place]) }),
  /** A reply with other results. Null keeps one. */
  z.object({ rewrite: place, results: z.array(ToolResult.nullable()) }),
  /** `text`, between so many characters from either end of what a user's turn said. */
  z.object({ splice: place, head: place, tail: place, text: z.string() }),
  z.object({ text: z.string() }),
  z.object({ reply: Reply, results: z.array(ToolResult), step: z.int().optional() }),
]);
export type Piece = z.infer<typeof Piece>;

/** What a context policy made of an agent's turns. Unless it is a `cut`, it only added some. */
export const Edited = z.object({
  type: z.literal("context.edited"),
  policy: z.string(),
  cut: z.boolean(),
  pieces: z.array(Piece),
  /** The host's word on workers and files, which goes at the end. */
  account: z.string().optional(),
  /** The files that hold what was masked. */
  changes: FileChanges,
  tokens: z.object({ before: z.int(), after: z.int() }),
  /** At least as many bytes of the last request as are gone. */
  shedBytes: z.int().nonnegative(),
});
export type Edited = z.infer<typeof Edited>;

/** How many turns at the start are as they were, and so may still be in the provider's cache. */
export function intactTurns([first]: readonly Piece[]): number {
  return first && "keep" in first && first.keep[0] === 0 ? first.keep[1] : 0;
}

/** Signed reasoning is bound to all that came before it, and a footer tells of a time that has passed. */
export const displaced = (turn: Turn): Turn => ({ ...turn, footer: undefined, marked: undefined, displaced: true });

export function applyPieces(turns: readonly Turn[], pieces: readonly Piece[]): Turn[] {
  const intact = intactTurns(pieces);
  const edited = pieces.flatMap((piece) => turnsOf(piece, turns));
  if (intact === turns.length) return edited;
  return edited.map((turn, index) => {
    if (index >= intact) return displaced(turn);
    const marked = index === intact - 1 || undefined;
    return turn.marked === marked ? turn : { ...turn, marked };
  });
}

function turnsOf(piece: Piece, turns: readonly Turn[]): Turn[] {
  if ("keep" in piece) return turns.slice(...piece.keep);
  if ("reply" in piece) return [{ role: "assistant", ...piece }];
  if ("rewrite" in piece) {
    const turn = turns[piece.rewrite];
    if (turn?.role !== "assistant") throw new Error(`Turn ${piece.rewrite} is not a reply.`);
    return [{ ...turn, results: turn.results.map((result, index) => piece.results[index] ?? result) }];
  }
  if (!("splice" in piece)) return [{ role: "user", text: piece.text }];
  const turn = turns[piece.splice];
  if (turn?.role !== "user") throw new Error(`Turn ${piece.splice} is not a user's.`);
  const text = turn.text.slice(0, piece.head) + piece.text + turn.text.slice(turn.text.length - piece.tail);
  return [{ role: "user", text }];
}
