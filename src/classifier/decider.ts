import { applyBlend, type Blend } from '../stats/blend.js';
import type { Matrix } from '../stats/matrix.js';

/** Turns the experts' logits into calibrated scores, and those into a class. */
export interface Decider {
  blend: Blend;
  /** The class with the largest score times weight wins, so a heavier class has a lower threshold. */
  classWeights: Float32Array;
}

export interface Decisions {
  scores: Matrix;
  predicted: Int32Array;
}

export function decide({ blend, classWeights }: Decider, logits: readonly Matrix[]): Decisions {
  const scores = applyBlend(blend, logits);
  return { scores, predicted: heaviest(scores, classWeights) };
}

export function heaviest({ rows, columns, values }: Matrix, weights: Float32Array): Int32Array {
  const predicted = new Int32Array(rows);
  for (let row = 0, at = 0; row < rows; row++, at += columns) {
    let best = 0;
    for (let k = 1; k < columns; k++)
      if (values[at + k] * weights[k] > values[at + best] * weights[best]) best = k;
    predicted[row] = best;
  }
  return predicted;
}
