import { type Matrix, rowOf } from '../stats/matrix.js';
import { quantile } from '../stats/vector.js';

/** A text is unfamiliar when it is further from the training texts than nearly all of them are from each other. */
const RAREST = 0.01;
// Training texts that follow a template would set the bars so high that any fresh wording abstained.
const HIGHEST_COVERAGE = 0.4;
const HIGHEST_COSINE = 0.3;

/** The least share of known n-grams for a familiar text. */
export function coverageBar(ownCoverage: Float32Array): number {
  return Math.min(HIGHEST_COVERAGE, quantile(ownCoverage, RAREST));
}

/** The least cosine with its nearest landmark for a familiar text. */
export function cosineBar(ownNearness: Matrix): number {
  return Math.min(HIGHEST_COSINE, quantile(nearestCosines(ownNearness, true), RAREST));
}

/** With `ownRows` the first rows are the landmarks themselves, and each is measured against the others. */
export function nearestCosines(nearness: Matrix, ownRows = false): Float32Array {
  return new Float32Array(nearness.rows).map((_, row) => {
    const nearest = rowOf(nearness, row).reduce(
      (best, value, landmark) => (ownRows && landmark === row ? best : Math.max(best, value)),
      0,
    );
    return 1 + Math.log(nearest);
  });
}
