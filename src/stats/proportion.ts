import type { Interval } from '../base/estimate.js';
import { clamp, sum } from './vector.js';

/** Standard errors in half of a 95% interval. */
export const Z95 = 1.959963984540054;

/** Wilson's 95% interval (1927) for a share seen in `rows` trials, which need not be a whole number. */
export function wilson(share: number, rows: number): Interval {
  const pull = Z95 ** 2 / rows;
  const centre = (share + pull / 2) / (1 + pull);
  const half = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4) / (1 + pull);
  return { value: share, low: clamp(centre - half, 0, share), high: clamp(centre + half, share, 1) };
}

/** The size of the simple random sample that weighted rows are worth (Kish 1965). */
export function effectiveRows(weights: readonly number[]): number {
  return sum(weights) ** 2 / (sum(weights.map((weight) => weight ** 2)) || 1);
}

/** The interval of `a - b` for independent figures, from their own intervals (Newcombe 1998). */
export function difference(a: Interval, b: Interval): Interval {
  const value = a.value - b.value;
  return {
    value,
    low: value - Math.hypot(a.value - a.low, b.high - b.value),
    high: value + Math.hypot(a.high - a.value, b.value - b.low),
  };
}
