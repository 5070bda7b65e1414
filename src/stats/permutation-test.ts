import { indices, type Random, shuffle } from './random.js';
import type { Membership } from './sparse.js';
import { mean, variance } from './vector.js';

/** A measure of the difference between two sides, from the rows of one side and how many are in each group. */
export type GroupStatistic = (counts: Int32Array, rows: Int32Array) => number;

/** A statistic on the real sides, at index 0, and then on each shuffle of them. */
export type Draws = Float64Array;

/** The chosen rows, and then `rounds` random choices of as many. Each is good until the next. */
export function* splits(chosen: Uint8Array, rounds: number, random: Random): Generator<Int32Array> {
  const all = indices(chosen.length);
  const real = all.filter((row) => chosen[row]);
  yield real;
  for (let round = 0; round < rounds; round++)
    yield shuffle(all, random, real.length).subarray(0, real.length);
}

/**
 * Measures each statistic on the real split of the pooled rows and on `rounds` random ones.
 * The groups must have been formed without knowing the sides.
 */
export function permute<Name extends string>(
  groups: Membership,
  chosen: Uint8Array,
  rounds: number,
  random: Random,
  statistics: Record<Name, GroupStatistic>,
): Record<Name, Draws> {
  const measures = Object.entries<GroupStatistic>(statistics);
  const draws = measures.map(() => new Float64Array(rounds + 1));
  const counts = new Int32Array(groups.columns);
  let round = 0;
  for (const rows of splits(chosen, rounds, random)) {
    countRows(groups, rows, counts);
    for (const [index, [, measure]] of measures.entries()) draws[index][round] = measure(counts, rows);
    round++;
  }
  return Object.fromEntries(measures.map(([name], index) => [name, draws[index]])) as Record<Name, Draws>;
}

function countRows({ starts, members }: Membership, rows: Int32Array, counts: Int32Array): void {
  counts.fill(0);
  for (let i = 0; i < rows.length; i++) {
    const end = starts[rows[i] + 1];
    for (let at = starts[rows[i]]; at < end; at++) counts[members[at]]++;
  }
}

/** The share of draws, the real one included, that are at least as large as the one at `round`. */
export function pValue(draws: Draws, round = 0): number {
  let atLeast = 0;
  for (let i = 0; i < draws.length; i++) if (draws[i] >= draws[round]) atLeast++;
  return atLeast / draws.length;
}

/**
 * One p-value for several statistics, by the smallest of theirs (Westfall and Young 1993). Each statistic
 * has a top draw, so ties are common; they go to the draw that stands furthest from its mean.
 */
export function jointPValue(statistics: readonly Draws[]): number {
  const surprise = new Float64Array(statistics[0].length).fill(Number.NEGATIVE_INFINITY);
  for (const draws of statistics) {
    const [centre, spread] = [mean(draws), Math.sqrt(variance(draws)) || 1];
    draws.forEach((value, round) => {
      const tieBreak = (1e-6 * (value - centre)) / spread;
      surprise[round] = Math.max(surprise[round], tieBreak - pValue(draws, round));
    });
  }
  return pValue(surprise);
}
