// Estimates how often each of the cheap model's answers is wrong. The estimates only choose the rows to ask next, so a
// poor estimate costs money and never weakens the bound.

/** How many rows the strong model has answered, and on how many of those it disagreed. */
export interface Tally {
  rows: number;
  wrong: number;
}

/** Rows that the cheap model answered alike, or that it marked as unsure. */
export interface Group {
  /** The rows that the strong model has not been asked about. */
  open: number[];
  compared: Tally;
  /** The part of `compared` that was drawn at random. */
  sampled: Tally;
  isUnsure: boolean;
}

export type RatedGroup = Group & { rate: number };

/** How many rows of its own a group needs before they count as much as the rate of all groups together. */
const WEIGHTS = [1e6, 16, 4, 1];
/** The groups are taken to be alike unless their differences explain the evidence so much better, as a logarithm. */
const EVIDENCE_MIN = 1.5;
/** Until some have been compared, rows marked as unsure are taken to be wrong so many times as often as the others. */
const UNSURE_FACTOR = 2;
/** The first guess counts as much as a sample in which that guess would give so many wrong rows. */
const GUESS_WRONG_ROWS = 6;

const sum = <Item>(items: Item[], of: (item: Item) => number): number =>
  items.reduce((total, item) => total + of(item), 0);

/**
 * @param guess the share of wrong rows to expect before any has been compared
 * @returns the groups that have open rows, the least trusted first
 */
export function rate(groups: Group[], guess: number): RatedGroup[] {
  const sure = groups.filter(({ isUnsure }) => !isUnsure);
  const meanOf = (among: Group[]): number =>
    (sum(among, ({ sampled }) => sampled.wrong) + GUESS_WRONG_ROWS) /
    (sum(among, ({ sampled }) => sampled.rows) + GUESS_WRONG_ROWS / guess);
  const overall = meanOf(sure);
  const fits = WEIGHTS.map((weight, index) => fit(sure, overall, weight) - (index === 0 ? 0 : EVIDENCE_MIN));
  const weight = WEIGHTS[fits.indexOf(Math.max(...fits))] ?? 1;
  // Where the groups differ, those that have been replaced whole say little about the others.
  const base = { rate: weight === WEIGHTS[0] ? overall : meanOf(sure.filter(({ open }) => open.length > 0)), weight };
  return groups
    .filter(({ open }) => open.length > 0)
    .map((group) => {
      const { rows, wrong } = group.compared;
      const prior = group.isUnsure ? { rate: Math.min(1, overall * UNSURE_FACTOR), weight: 1 } : base;
      return { ...group, rate: (wrong + prior.rate * prior.weight) / (rows + prior.weight) };
    })
    .sort((a, b) => b.rate - a.rate);
}

/** The log-likelihood of the groups' counts under a beta-binomial model. */
function fit(groups: Group[], mean: number, weight: number): number {
  const rising = (from: number, terms: number): number => {
    let total = 0;
    for (let term = 0; term < terms; term++) total += Math.log(from + term);
    return total;
  };
  return sum(
    groups,
    ({ compared: { rows, wrong } }) =>
      rising(mean * weight, wrong) + rising((1 - mean) * weight, rows - wrong) - rising(weight, rows),
  );
}
