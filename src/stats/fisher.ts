import { logGamma } from './beta.js';

const logChoose = (n: number, k: number) => logGamma(n + 1) - logGamma(k + 1) - logGamma(n - k + 1);

/** Fisher's exact test: the chance of at least `hits` in `rows`, if the other rows' hits come at the same rate. */
export function fisherAtLeast(hits: number, rows: number, otherHits: number, otherRows: number): number {
  const total = hits + otherHits;
  let term = Math.exp(
    logChoose(rows, hits) + logChoose(otherRows, otherHits) - logChoose(rows + otherRows, total),
  );
  // Far below the mean the first term vanishes, and the tail is the whole.
  if (hits * otherRows < otherHits * rows && term < 1e-12) return 1;
  let chance = 0;
  for (let k = hits; k <= Math.min(rows, total); k++) {
    chance += term;
    term *= ((rows - k) * (total - k)) / ((k + 1) * (otherRows - total + k + 1));
  }
  return Math.min(1, chance);
}
