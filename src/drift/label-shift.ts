import { type Matrix, rowOf, zeros } from '../stats/matrix.js';

const ROUNDS = 30;
// Changed wording also moves the scores, and unchecked the search would blame it all on the class mix.
const TRUST = 0.9;

/** Calibrated scores, corrected for a class mix other than `shares` by EM (Saerens, Latinne and Decaestecker 2002). */
export function correctLabelShift(scores: Matrix, shares: ArrayLike<number>): Matrix {
  const corrected = zeros(scores.rows, scores.columns);
  let ratios = new Float64Array(scores.columns).fill(1);
  for (let round = 0; round < ROUNDS; round++) {
    const totals = new Float64Array(scores.columns);
    for (let row = 0; row < scores.rows; row++) {
      const [from, to] = [rowOf(scores, row), rowOf(corrected, row)];
      let total = 0;
      for (let k = 0; k < from.length; k++) total += from[k] * ratios[k];
      for (let k = 0; k < from.length; k++) {
        to[k] = (from[k] * ratios[k]) / total;
        totals[k] += to[k];
      }
    }
    // One pseudo-row a class keeps rare classes steady.
    ratios = totals.map((total, k) => 1 - TRUST + (TRUST * (total + 1)) / (shares[k] * scores.rows + 1));
  }
  return corrected;
}
