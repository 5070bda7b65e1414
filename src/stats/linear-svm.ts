import { type Random, shuffle } from './random.js';
import { addRow, dotRow, type Sparse } from './sparse.js';

const MAX_PASSES = 30;
const TOLERANCE = 0.06;
// A row this far beyond the margin is left out until the last pass checks it again.
const SETTLED = 0.3;
// The squared size of the constant feature. A large one would slow every step down.
const INTERCEPT = 0.1;

export interface SvmProblem {
  features: Sparse;
  /** The rows to learn from. */
  rows: Int32Array;
  /** 1 or -1, by row. */
  signs: Int8Array;
  /** What a mistake on each row costs, against the size of the weights. */
  costs: Float32Array;
}

/** The dot product of one row with weights whose last entry is the intercept. */
export function margin(features: Sparse, row: number, weights: Float32Array): number {
  return dotRow(features, row, weights) + weights[features.columns];
}

/**
 * A linear classifier with squared hinge loss, by dual coordinate descent (Hsieh et al. 2008), for rows
 * of length at most 1. The last weight is the intercept. `duals`, by row, is where the search starts,
 * and holds where it ended.
 */
export function fitLinearSvm(problem: SvmProblem, duals: Float32Array, random: Random): Float32Array {
  const { features, rows, signs, costs } = problem;
  const weights = new Float32Array(features.columns + 1);
  for (const row of rows) if (duals[row] > 0) nudge(features, row, duals[row] * signs[row], weights);

  let active = rows.slice();
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const sawEveryRow = active.length === rows.length;
    let kept = 0;
    let moved = 0;
    let squaredSlopes = 0;
    for (const row of shuffle(active, random)) {
      const softness = 0.5 / costs[row];
      const slope = signs[row] * margin(features, row, weights) - 1 + softness * duals[row];
      if (duals[row] > 0 || slope < SETTLED) active[kept++] = row;
      if (duals[row] === 0 && slope >= 0) continue;
      const step = Math.max(-duals[row], -slope / (1 + INTERCEPT + softness));
      duals[row] += step;
      nudge(features, row, step * signs[row], weights);
      squaredSlopes += slope * slope;
      moved++;
    }
    const converged = squaredSlopes <= TOLERANCE ** 2 * moved;
    if (converged && sawEveryRow) break;
    active = converged ? rows.slice() : active.subarray(0, kept);
  }
  return weights;
}

function nudge(features: Sparse, row: number, amount: number, weights: Float32Array): void {
  addRow(features, row, amount, weights);
  weights[features.columns] += amount * INTERCEPT;
}
