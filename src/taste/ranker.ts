import type { Matrix } from '../stats/matrix.js';
import { addTo, dotAt } from '../stats/subspace.js';
import { FEATURE_NAMES, FEATURES, type Feature, FIRST_HABIT, ROW } from './features.js';

/** A weighted sum of the features, whose weights shift with the user's habits. */
export interface Ranker {
  linear: Float32Array;
  /** A row for each habit: what a unit of it adds to the weights. Empty before any fit. */
  shifts: Float32Array;
}

const weighing = (weights: Partial<Record<Feature, number>>): Ranker => ({
  linear: Float32Array.from({ length: ROW }, (_, at) => weights[FEATURE_NAMES[at]] ?? 0),
  shifts: new Float32Array(0),
});

export const PRIOR_RANKER = weighing(FEATURES);

/** For "more like this", where what is trending hardly matters. */
export const LIKENESS = weighing({
  peers: 1,
  followsAll: 1,
  wordsOfAll: 1.2,
  shortShared: 2,
  shortText: 2,
  likedShare: 0.5,
});

/** The weights for one user, from any row of their features. */
export function weightsFor({ linear, shifts }: Ranker, row: Float32Array): Float32Array {
  const weights = linear.slice();
  for (let from = 0, habit = FIRST_HABIT; from < shifts.length; from += ROW, habit++)
    addTo(weights, 0, shifts, from, row[habit], ROW);
  return weights;
}

/** For one user's candidates: the log-odds of each against the others, up to a constant. */
export function scoresOf(ranker: Ranker, { rows, values }: Matrix): Float32Array {
  const weights = weightsFor(ranker, values);
  const scores = new Float32Array(rows);
  for (let row = 0; row < rows; row++) scores[row] = dotAt(weights, 0, values, row * ROW, ROW);
  return scores;
}
