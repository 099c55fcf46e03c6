import type { Piece } from "../stored/entries.ts";
import type { Turn } from "../stored/model.ts";

/** How many turns at the start are as they were, and so may still be in the provider's cache. */
export function intactTurns([first]: readonly Piece[]): number {
  return first && "keep" in first && first.keep[0] === 0 ? first.keep[1] : 0;
}

/** Marks a turn whose earlier context has changed. Its signed reasoning is then invalid, and its footer is out of date. */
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
