import { sum } from '../stats/vector.js';

/** Each usual scale, with the share of the ratings that must need it. A stray rating must not turn likes into dislikes. */
const SCALES = [
  [Number.POSITIVE_INFINITY, 0.5],
  [100, 0.5],
  [10, 0.05],
  [5, 0.05],
  [1, 0],
];
const MANY = 100;

/** The top of the scale that ratings are on, from how often each was given. Undefined for none. */
export function scaleOf(ratings: ReadonlyMap<number, number>): number | undefined {
  const total = sum([...ratings.values()]);
  for (const [at, [top, share]] of SCALES.entries()) {
    const band = [...ratings].filter(
      ([rating]) => rating <= top && rating > (SCALES[at + 1]?.[0] ?? Number.NEGATIVE_INFINITY),
    );
    if (sum(band.map(([, count]) => count)) <= share * total) continue;
    const highest = band.reduce((most, [rating]) => Math.max(most, rating), 1);
    // Among many ratings the top would have been given, so this is a scale such as 1 to 7.
    return top > 100 || (total >= MANY && highest <= 0.75 * top) ? highest : top;
  }
  return undefined;
}
