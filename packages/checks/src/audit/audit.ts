// Chooses the rows that the strong model answers next, until the table is shown to agree with that model on enough rows.
import { Bound, growthPerDraw, type Sample } from "./bound.ts";
import { type Group, type RatedGroup, rate } from "./trust.ts";

export interface AuditState {
  total: number;
  agree: number;
  confidence: number;
  /** The rows in one request. */
  chunk: number;
  groups: Group[];
  samples: Sample[];
  /** Rows that the strong model was asked about and gave no valid answer for. They count as disagreements. */
  unanswered: number;
}

export type AuditStep =
  | { kind: "proven"; lowerBound: number }
  | { kind: "impossible" }
  | { kind: "sample"; rows: number[]; sample: Omit<Sample, "isWrong"> }
  | { kind: "distrusted"; rows: number[] };

/** A round takes this share of the rows that the audit expects to need, so that little is asked beyond the bound. */
const ROUND_SHARE = 1 / 4;
/** Sampling brings evidence as well, so replacing rows must promise to cost at most this share of it. */
const REPLACING_COST_MAX = 0.9;
const ROUNDING_ERROR = 1e-9;

/** @param random gives numbers from 0 up to 1 */
export function nextAuditStep(state: AuditState, random: () => number): AuditStep {
  const { total, agree, confidence, chunk, groups, samples, unanswered } = state;
  const tolerated = total - Math.ceil(agree * total - ROUNDING_ERROR);
  const allowed = tolerated - unanswered;
  if (allowed < 0) return { kind: "impossible" };
  const open = groups.flatMap((group) => group.open);
  const bound = new Bound(samples, tolerated, confidence);
  const shortfall = bound.shortfall(allowed);
  if (open.length <= allowed || shortfall === 0)
    return { kind: "proven", lowerBound: 1 - (bound.mostWrong(open.length) + unanswered) / (total || 1) };

  const rated = rate(groups, (allowed + 1) / (total + 1) / 2);
  const wrong = rated.reduce((sum, { rate, open: { length } }) => sum + rate * length, 0);
  const costOf = (replaced: number, wrongLeft: number): number =>
    replaced + drawsNeeded(open.length - replaced, wrongLeft, allowed, shortfall);
  const bySampling = costOf(0, wrong);
  const best = cheapestReplacement(rated, wrong, chunk, costOf);
  // The estimates rest on the rows that have been compared, so a round asks for no more than those again.
  const compared = groups.reduce((sum, group) => sum + group.compared.rows, 0) || Infinity;
  const sizeOf = (rows: number): number =>
    Math.min(open.length - allowed, Math.ceil(Math.min(rows, compared) / chunk) * chunk);

  if (samples.length > 0 && best.cost < bySampling * REPLACING_COST_MAX) {
    const rows = rated.flatMap((group) => draw(group.open, group.open.length, random));
    return { kind: "distrusted", rows: rows.slice(0, sizeOf(Math.min(best.replaced, best.cost * ROUND_SHARE))) };
  }
  const sample = { among: open.length, expected: wrong / open.length };
  return { kind: "sample", rows: draw(open, sizeOf(bySampling * ROUND_SHARE), random), sample };
}

/** How many of the least trusted rows to replace before sampling, for the lowest expected number of rows in all. */
function cheapestReplacement(
  groups: RatedGroup[],
  wrong: number,
  chunk: number,
  costOf: (replaced: number, wrongLeft: number) => number,
): { replaced: number; cost: number } {
  let best = { replaced: 0, cost: Infinity };
  let [replaced, wrongLeft, next] = [0, wrong, chunk];
  for (const { open, rate } of groups) {
    for (const _ of open) {
      wrongLeft -= rate;
      if (++replaced < next) continue;
      if (replaced > best.cost) return best;
      const cost = costOf(replaced, wrongLeft);
      if (cost < best.cost) best = { replaced, cost };
      next = Math.ceil(replaced * 1.5);
    }
  }
  return best;
}

/** The draws that are expected to close a shortfall of evidence. Each draw also takes a row out of doubt. */
function drawsNeeded(open: number, wrong: number, allowed: number, shortfall: number): number {
  let [drawn, left] = [0, shortfall];
  while (left > 0 && open - drawn > allowed + 1) {
    const step = Math.ceil(Math.min(drawn + 10, open - drawn - allowed) / 8);
    left -= step * growthPerDraw(wrong / open, (allowed + 1) / (open - drawn));
    drawn += step;
  }
  return left > 0 ? Math.max(0, open - allowed) : drawn;
}

/** Draws without replacement, by the first steps of a Fisher-Yates shuffle. */
function draw(rows: number[], size: number, random: () => number): number[] {
  const pool = [...rows];
  return Array.from({ length: size }, (_, index) => {
    const at = index + Math.floor(random() * (pool.length - index));
    const drawn = pool[at] as number;
    pool[at] = pool[index] as number;
    return drawn;
  });
}
