// A bound on the wrong rows that are left, which may be looked at after every draw. Each draw is a bet that the row is
// right. While too many wrong rows are left, no bet gains on average, so by Ville's inequality the stake grows to
// 1 / (1 - confidence) times its start with a probability of at most 1 - confidence. Rows that the strong model answers
// between the draws only lower the number of wrong rows, so the bets of all samples count together.

/** Rows drawn at random without replacement, in the order of their draws. */
export interface Sample {
  /** The number of rows that they were drawn from. */
  among: number;
  /** The share of wrong rows that was expected before the first draw. The value sizes the bets, and proves nothing. */
  expected: number;
  isWrong: boolean[];
}

/** A sample's `expected` share counts as much as a sample in which the tolerated share would give so many wrong rows. */
const PRIOR_WRONG_ROWS = 10;

/** The share of the stake that makes it grow fastest, if `expected` is the true share of wrong rows. */
const betOn = (expected: number, tolerated: number): number =>
  Math.min(1, Math.max(0, (tolerated - expected) / (tolerated * (1 - tolerated))));

/** The logarithm of the stake's growth in one draw, on average, under the best bet. */
export function growthPerDraw(expected: number, tolerated: number): number {
  const bet = betOn(expected, tolerated);
  return expected * Math.log1p(bet * (tolerated - 1)) + (1 - expected) * Math.log1p(bet * tolerated);
}

export class Bound {
  readonly #draws: { among: number; bet: number; isWrong: boolean }[] = [];
  readonly #goal: number;

  /** @param allowed the most wrong rows that may be left, which the bets are sized for */
  constructor(samples: Sample[], allowed: number, confidence: number) {
    this.#goal = -Math.log1p(-confidence);
    for (const sample of samples) {
      let weight = (PRIOR_WRONG_ROWS * sample.among) / (allowed + 1) + this.#draws.length;
      let wrong = sample.expected * weight;
      for (const [index, isWrong] of sample.isWrong.entries()) {
        const among = sample.among - index;
        const bet = among > allowed + 1 ? betOn(wrong / weight, (allowed + 1) / among) : 0;
        this.#draws.push({ among, bet, isWrong });
        wrong += Number(isWrong);
        weight++;
      }
    }
  }

  /** How much evidence is still needed to show that at most `most` wrong rows are left. Zero once that is shown. */
  shortfall(most: number): number {
    let stake = 0;
    for (const { among, bet, isWrong } of this.#draws) {
      stake += Math.log1p(bet * (Math.min(1, (most + 1) / among) - Number(isWrong)));
      if (stake >= this.#goal) return 0;
    }
    return this.#goal - stake;
  }

  /** The least number of wrong rows that is shown not to be exceeded, among the `left` rows that were never drawn. */
  mostWrong(left: number): number {
    let [low, high] = [0, left];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (this.shortfall(middle) === 0) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
