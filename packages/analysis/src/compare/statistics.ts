const Z_95 = 1.959964;
const CHANCE_MAX = 0.05;
const SHUFFLES = 5000;
const ROUNDING = 1e-12;

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export function median(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

/** Wilson's 95% interval for a rate. Unlike the normal one, it does not claim certainty at none or at all. */
export function interval(passes: number, tries: number): [number, number] {
  const square = Z_95 ** 2;
  const centre = (passes + square / 2) / (tries + square);
  const half = (Z_95 * Math.sqrt((passes * (tries - passes)) / tries + square / 4)) / (tries + square);
  return [passes === 0 ? 0 : centre - half, passes === tries ? 1 : centre + half];
}

/**
 * A permutation test: whether dealing the same attempts into two groups at random gives so wide a `gap` less than one
 * time in twenty. It assumes nothing of how costs are spread, and gives the same answer each time.
 */
export function differ<T>(a: T[], b: T[], gap: (a: T[], b: T[]) => number): boolean {
  if (a.length === 0 || b.length === 0) return false;
  const seen = gap(a, b) - ROUNDING;
  const below = dice();
  let asWide = 0;
  for (let shuffle = 0; shuffle < SHUFFLES && asWide < CHANCE_MAX * SHUFFLES; shuffle++) {
    const rest = [...a, ...b];
    const dealt = a.flatMap(() => rest.splice(below(rest.length), 1));
    // A shuffle that ties counts as equally wide.
    if (gap(dealt, rest) >= seen) asWide++;
  }
  return asWide < CHANCE_MAX * SHUFFLES;
}

/** Park and Miller's generator, always from the same seed. */
function dice(): (limit: number) => number {
  const modulus = 2 ** 31 - 1;
  let state = 1;
  return (limit) => {
    state = (state * 48_271) % modulus;
    return Math.floor((state / modulus) * limit);
  };
}
