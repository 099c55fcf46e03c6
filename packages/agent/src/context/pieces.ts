import { rewritten } from "@errand/models";
import {
  type ContextCall,
  type ContextTurn,
  MASKED_FOLDER,
  type Piece,
  type ToolResult,
  type Turn,
} from "@errand/protocol";
import { viewOf } from "./view.ts";

type Reply = Extract<ContextTurn, { role: "assistant" }>;

/** A text that shares fewer characters than this with an earlier text is stored whole, and not as a splice. */
const SHARED_MIN = 64;
const IMAGES_DROPPED = "\n[This result's images are no longer shown, to save room.]";
const MASKED_FILE = new RegExp(`${MASKED_FOLDER.replaceAll(".", "\\.")}\\d+\\.\\d+\\.txt`, "g");

/**
 * What a policy returned, in terms of the turns that it was given. The goal and the latest brief always stay, and the
 * images of `expired` results always go.
 */
export function piecesOf(turns: readonly Turn[], wanted: readonly ContextTurn[], expired: Set<ToolResult>): Piece[] {
  const views = turns.map(viewOf);
  const steps = new Map(
    views.flatMap((view, index) => (view.role === "assistant" && view.step ? [[view.step, index]] : [])),
  );
  const isKept = (index: number): boolean =>
    wanted.some(({ text }) => text.includes(turns[index]?.role === "user" ? turns[index].text : ""));
  const lastBrief = turns.findLastIndex((turn) => turn.role === "user" && turn.briefed);
  let missingBrief = lastBrief > 0 && !isKept(lastBrief) ? lastBrief : undefined;

  const lastReply = turns.findLastIndex(({ role }) => role === "assistant");
  /** A result that the policy left as it was is the very same object. */
  function resultOf({ result: text, isError, images }: ContextCall, index: number, at: number): ToolResult {
    const old = resultsOf(turns[index])[at];
    const isSame = text === old?.text && !isError === !old.isError;
    if (!old?.images) return isSame ? old : { text, isError };
    if (images?.length === 0 || expired.has(old) || (!isSame && index !== lastReply))
      return { text: text + IMAGES_DROPPED, isError };
    return isSame ? old : { text, isError, images: old.images };
  }

  const pieces: Piece[] = [];
  /** The index of the first turn that has not been passed, so that no turn is taken twice or out of order. */
  let next = 0;
  function keep(index: number): void {
    const last = pieces.at(-1);
    if (last && "keep" in last && last.keep[1] === index) last.keep[1]++;
    else pieces.push({ keep: [index, index + 1] });
    next = index + 1;
  }
  function restoreBrief(before: number): void {
    if (missingBrief === undefined || missingBrief > before) return;
    keep(missingBrief);
    missingBrief = undefined;
  }

  if (!isKept(0)) keep(0);
  for (const turn of wanted) {
    const index =
      turn.role === "assistant" && turn.step
        ? (steps.get(turn.step) ?? -1)
        : views.findIndex((view, at) => at >= next && view.role === turn.role && view.text === turn.text);
    const old = index >= next ? views[index] : undefined;
    if (old) restoreBrief(index);
    if (turn.role === "user") {
      if (old) keep(index);
      else pieces.push(textPiece(turn.text, views[next], next));
    } else if (old?.role === "assistant" && isSameReply(old, turn)) {
      const results = turn.calls
        .map((call, at) => resultOf(call, index, at))
        .map((result, at) => (result === resultsOf(turns[index])[at] ? null : result));
      if (results.every((result) => result === null)) keep(index);
      else pieces.push({ rewrite: index, results });
      next = index + 1;
    } else {
      const results = turn.calls.map((call, at) => resultOf(call, index, at));
      pieces.push(replyPiece(turn, turns[index], results));
    }
  }
  restoreBrief(Infinity);
  return pieces;
}

const resultsOf = (turn: Turn | undefined): ToolResult[] => (turn?.role === "assistant" ? turn.results : []);

const isSameReply = (a: Reply, b: Reply): boolean =>
  a.text === b.text &&
  a.calls.length === b.calls.length &&
  a.calls.every((call, index) => call.name === b.calls[index]?.name && call.arguments === b.calls[index].arguments);

function replyPiece({ step, text, calls }: Reply, original: Turn | undefined, results: ToolResult[]): Piece {
  const reply = { text, calls: calls.map((call) => ({ id: "", name: call.name, arguments: call.arguments })) };
  return {
    step,
    reply: rewritten(original?.role === "assistant" ? original.reply : undefined, reply),
    results,
  };
}

/** A text that a policy changes a little at each step, such as a state, is stored as that change. */
function textPiece(text: string, old: ContextTurn | undefined, splice: number): Piece {
  const before = old?.role === "user" ? old.text : "";
  const most = Math.min(before.length, text.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === text[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return head + tail < SHARED_MIN ? { text } : { splice, head, tail, text: text.slice(head, text.length - tail) };
}

/** The results that must be saved as files, because the policy's new texts name those files. */
export function namedResults(turns: readonly Turn[], pieces: readonly Piece[]): [path: string, text: string][] {
  const named = new Set(JSON.stringify(pieces).match(MASKED_FILE));
  return turns
    .map(viewOf)
    .flatMap((view) => (view.role === "assistant" ? view.calls : []))
    .flatMap(({ file, result }): [string, string][] => (file && named.has(file) ? [[file, result]] : []));
}
