import { type Matrix, rowOf, zeros } from '../stats/matrix.js';
import { clamp, dot } from '../stats/vector.js';

const ROUNDS = 30;

/**
 * Calibrated scores, corrected for a class mix other than `shares` by EM (Saerens, Latinne and Decaestecker
 * 2002). Changed wording moves the scores too, and with weak scores the search would blow that up into a
 * change of mix. So each round goes only `trust` of the way, from 0 to 1.
 */
export function correctLabelShift(scores: Matrix, shares: ArrayLike<number>, trust: number): Matrix {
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
    ratios = totals.map((total, k) => 1 - trust + (trust * (total + 1)) / (shares[k] * scores.rows + 1));
  }
  return corrected;
}

/** The share of the labels' variance that calibrated scores explain: 0 if they only know `shares`, 1 if certain. */
export function sharpness(scores: Matrix, shares: Float64Array): number {
  const impurity = 1 - scores.values.reduce((squares, score) => squares + score * score, 0) / scores.rows;
  return clamp(1 - impurity / (1 - dot(shares, shares) || 1));
}
