import { GroupEvidence } from '../stats/group-evidence.js';
import { hashString } from '../stats/hash.js';
import { fitLinearSvm, margin } from '../stats/linear-svm.js';
import { indices, type Random } from '../stats/random.js';
import { mean } from '../stats/vector.js';
import { canonical } from '../text/canonical.js';
import { credibleMove } from './change-test.js';
import type { Signal } from './drift-result.js';
import type { Pool } from './pool.js';
import { ONE_IN_TWENTY, signal } from './signal.js';

const FOLDS = 3;
const COST = 0.3;
const TOP_SHARES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95];

/** How new each text looks to a classifier of the sides that had not seen it, or any repeat of it. */
export function novelty({ rows, features, isCurrent, current }: Pool, random: Random): Float32Array {
  const all = indices(rows.length);
  const folds = all.map((row) => hashString(canonical(rows[row].text)) % FOLDS);
  const signs = Int8Array.from(isCurrent, (side) => (side ? 1 : -1));
  const costs = Float32Array.from(
    isCurrent,
    (side) => (COST * rows.length) / 2 / (side ? current : rows.length - current),
  );
  const scores = new Float32Array(rows.length);
  for (let fold = 0; fold < FOLDS; fold++) {
    const problem = { features, rows: all.filter((row) => folds[row] !== fold), signs, costs };
    const weights = fitLinearSvm(problem, new Float32Array(rows.length), random);
    const heldOut = all.filter((row) => folds[row] === fold);
    const margins = Float32Array.from(heldOut, (row) => margin(features, row, weights));
    // Each fold's classifier has its own offset.
    const centre = mean(margins);
    heldOut.forEach((row, at) => {
      scores[row] = margins[at] - centre;
    });
  }
  return scores;
}

/** The classifier's AUC, and the largest credible excess of new texts among its highest scores. */
export function separation(
  { isCurrent, current }: Pool,
  scores: Float32Array,
): { auc: Signal; effect: number } {
  const rows = scores.length;
  // Ties stay in the pool's shuffled order, so they count as half on average.
  const ranked = indices(rows).sort((a, b) => scores[b] - scores[a] || a - b);
  const currentAbove = new Int32Array(rows + 1);
  let pairsInOrder = 0;
  ranked.forEach((row, rank) => {
    currentAbove[rank + 1] = currentAbove[rank] + isCurrent[row];
    if (!isCurrent[row]) pairsInOrder += currentAbove[rank];
  });
  const pairs = current * (rows - current);
  // Mann and Whitney's variance, doubled because the folds train on each other.
  const error = Math.sqrt((2 * (rows + 1)) / (12 * pairs));
  const tops = Int32Array.from(TOP_SHARES, (share) => share * rows);
  return {
    auc: signal(pairsInOrder / pairs, 0.5 + ONE_IN_TWENTY * error),
    effect: credibleMove(
      new GroupEvidence(tops, rows, current),
      tops.map((top) => currentAbove[top]),
    ),
  };
}
