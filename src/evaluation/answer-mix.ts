import type { Interval } from '../base/estimate.js';
import { dirichlet } from '../stats/dirichlet.js';
import { seededRandom } from '../stats/random.js';
import { quantile, sum } from '../stats/vector.js';

/** For each true class, how an audit's texts of it were answered. The last column is abstaining. */
export type AnswerTable = number[][];

/** The best guess at each class's share, and draws that show how else it might be. */
export interface Mix {
  shares: number[];
  draws: number[][];
}

const DRAWS = 500;
const ROUNDS = 150;
// Added to every cell of the table and to every count, so that what was never seen is not impossible.
const [TABLE_PRIOR, COUNT_PRIOR] = [0.25, 0.5];

/** Each row is scaled to what its weighted texts are worth as a simple random sample. */
export function answerTable(
  rows: readonly { label: number; answer?: number; weight: number }[],
  classes: number,
): AnswerTable {
  return Array.from({ length: classes }, (_, label) => {
    const own = rows.filter((row) => row.label === label);
    const scale = sum(own.map(({ weight }) => weight)) / sum(own.map(({ weight }) => weight ** 2));
    const cells = new Array<number>(classes + 1).fill(0);
    for (const { answer = classes, weight } of own) cells[answer] += weight * scale;
    return cells;
  });
}

/**
 * The true mix behind counts of answers, whose last is of abstentions. With a table, it is the mix that would
 * likeliest be answered so, and each draw resamples both. Without one the answers are taken as right, and each draw
 * gives all the abstentions to one class. One seed gives the same tables, so two mixes can be compared draw by draw.
 */
export function mixBehind(
  counts: readonly number[],
  table: AnswerTable | undefined,
  seed: number,
  part = 0,
): Mix {
  const [ofTable, ofCounts] = [seededRandom(seed), seededRandom(seed + part + 1)];
  const classes = counts.length - 1;
  const smoothed = table?.map((row, label) =>
    row.map((cell, answer) => cell + TABLE_PRIOR + Number(answer === label)),
  );
  const likely = counts.map((count) => count + COUNT_PRIOR);
  const draws = Array.from({ length: DRAWS }, () => {
    const seen = dirichlet(likely, ofCounts);
    if (smoothed)
      return likeliest(
        seen,
        smoothed.map((row) => dirichlet(row, ofTable)),
      );
    const taker = ofCounts(classes);
    return seen.slice(0, classes).map((share, at) => share + (at === taker ? seen[classes] : 0));
  });
  const answered = counts.slice(0, classes);
  return {
    shares: smoothed
      ? likeliest(counts, smoothed.map(normalised))
      : normalised(sum(answered) > 0 ? answered : likely.slice(0, classes)),
    draws,
  };
}

/** A figure of a mix, with its 95% interval. */
export function figureOf(
  { shares, draws }: Mix,
  figure: (shares: number[], draw?: number) => number,
): Interval {
  const [value, values] = [figure(shares), draws.map(figure)];
  return {
    value,
    low: Math.min(value, quantile(values, 0.025)),
    high: Math.max(value, quantile(values, 0.975)),
  };
}

function normalised(values: readonly number[]): number[] {
  const total = sum(values);
  return values.map((value) => value / total);
}

/** By expectation and maximisation, which keeps every share between 0 and 1 where inverting the table would not. */
function likeliest(counts: readonly number[], chances: readonly number[][]): number[] {
  const total = sum(counts);
  const shares = chances.map(() => 1 / chances.length);
  const surprise = new Float64Array(counts.length);
  for (let round = 0; round < ROUNDS && total > 0; round++) {
    for (let answer = 0; answer < counts.length; answer++) {
      let expected = 1e-12;
      for (let label = 0; label < shares.length; label++) expected += shares[label] * chances[label][answer];
      surprise[answer] = counts[answer] / total / expected;
    }
    for (let label = 0; label < shares.length; label++) {
      let factor = 0;
      for (let answer = 0; answer < counts.length; answer++)
        factor += chances[label][answer] * surprise[answer];
      shares[label] *= factor;
    }
  }
  return shares;
}
