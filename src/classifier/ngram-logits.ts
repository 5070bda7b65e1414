import { type Matrix, zeros } from '../stats/matrix.js';
import type { Sparse } from '../stats/sparse.js';

/** `weights` has a row for each n-gram, and a last one for the intercepts. */
export function ngramLogits(features: Sparse, weights: Matrix): Matrix {
  const { starts, members, values } = features;
  const { columns: classes, values: table } = weights;
  const logits = zeros(features.rows, classes);
  const sums = new Float64Array(classes);
  const intercepts = table.subarray(features.columns * classes);
  for (let row = 0; row < features.rows; row++) {
    sums.set(intercepts);
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      const from = members[at] * classes;
      for (let k = 0; k < classes; k++) sums[k] += values[at] * table[from + k];
    }
    logits.values.set(sums, row * classes);
  }
  return logits;
}
