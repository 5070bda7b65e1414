import { type Matrix, type Multiply, zeros } from './matrix.js';
import { minimise } from './minimise.js';
import { softmax } from './vector.js';

export interface LogisticProblem {
  /** Rows of length about 1, with a constant column to serve as the intercept. */
  features: Matrix;
  labels: Int32Array;
  classes: number;
  multiply: Multiply;
}

const STEPS = 40;

/**
 * Multinomial logistic regression once for each mask of rows to leave out and its ridge penalty.
 * The fits share their matrix products, whose cost is mostly in reading the features. The result has
 * a row for each feature, and the fits' classes side by side.
 */
export async function fitLogistic(
  { features, labels, classes, multiply }: LogisticProblem,
  leftOut: readonly Uint8Array[],
  penalties: readonly number[],
  start?: Matrix,
): Promise<Matrix> {
  const weights = zeros(features.columns, leftOut.length * classes);
  const objective = async (point: Float64Array, gradient: Float64Array) => {
    weights.values.set(point);
    const errors = await multiply(features, weights);
    let loss = 0;
    for (let row = 0, at = 0; row < features.rows; row++) {
      for (let fit = 0; fit < leftOut.length; fit++, at += classes) {
        if (leftOut[fit][row]) errors.values.fill(0, at, at + classes);
        else {
          const scores = softmax(errors.values.subarray(at, at + classes));
          loss -= Math.log(scores[labels[row]] + 1e-30);
          scores[labels[row]] -= 1;
        }
      }
    }
    const { values: slopes } = await multiply(features, errors, 'a');
    for (let at = 0; at < point.length; ) {
      for (const penalty of penalties) {
        for (const end = at + classes; at < end; at++) {
          loss += (penalty * point[at] ** 2) / 2;
          gradient[at] = slopes[at] + penalty * point[at];
        }
      }
    }
    return loss;
  };
  const from = new Float64Array((start ?? weights).values);
  weights.values.set(await minimise(objective, from, { steps: STEPS, tolerance: 2e-4 }));
  return weights;
}
