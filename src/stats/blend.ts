import { type Matrix, zeros } from './matrix.js';
import { minimise } from './minimise.js';
import { softmax } from './vector.js';

/** Weights that turn several models' logits into one calibrated set of probabilities. */
export interface Blend {
  /** For each model, one weight a class. */
  weights: Float32Array[];
  biases: Float32Array;
}

// How firmly a model's log weight, a class's departure from it, and a class's bias are held near zero.
const [SHARED_PULL, CLASS_PULL, BIAS_PULL] = [0.2, 20, 1];

export function applyBlend({ weights, biases }: Blend, logits: readonly Matrix[]): Matrix {
  const { rows, columns } = logits[0];
  const scores = zeros(rows, columns);
  for (let row = 0; row < rows; row++) {
    blendRow(weights, biases, logits, row, scores.values.subarray(row * columns, (row + 1) * columns));
  }
  return scores;
}

function blendRow(
  weights: readonly ArrayLike<number>[],
  biases: ArrayLike<number>,
  logits: readonly Matrix[],
  row: number,
  into: Float32Array | Float64Array,
): void {
  const classes = into.length;
  for (let k = 0; k < classes; k++) into[k] = biases[k];
  for (let model = 0; model < logits.length; model++) {
    const { values } = logits[model];
    const weight = weights[model];
    for (let k = 0; k < classes; k++) into[k] += weight[k] * values[row * classes + k];
  }
  softmax(into);
}

/**
 * Fits a blend on held-out logits, by maximum likelihood on `rows`: stacking (Wolpert 1992) and vector
 * scaling (Guo et al. 2017) at once. Weights stay positive, or noise would teach it to contradict a model.
 */
export async function fitBlend(
  logits: readonly Matrix[],
  labels: Int32Array,
  rows: Int32Array,
): Promise<Blend> {
  const classes = logits[0].columns;
  const models = logits.length;
  // The biases, then for each model its shared log weight and each class's departure.
  const placeOf = (model: number) => classes + model * (classes + 1);
  const weightsAt = (point: Float64Array) =>
    logits.map((_, model) => {
      const at = placeOf(model);
      return point
        .slice(at + 1, at + 1 + classes)
        .map((departure) => Math.exp(point[at] + departure) / models);
    });
  const pulls = new Float64Array(placeOf(models)).fill(BIAS_PULL, 0, classes).fill(CLASS_PULL, classes);
  for (let model = 0; model < models; model++) pulls[placeOf(model)] = SHARED_PULL;
  // Platt's smoothing: n rows without an error do not prove more than n in n + 1.
  const doubt = 1 / (rows.length + 2);
  const errors = new Float64Array(classes);

  const objective = (point: Float64Array, gradient: Float64Array) => {
    const weights = weightsAt(point);
    let loss = 0;
    gradient.fill(0);
    for (const row of rows) {
      blendRow(weights, point, logits, row, errors);
      const other = Math.max(1 - errors[labels[row]], 1e-12);
      loss -= (1 - doubt) * Math.log(errors[labels[row]] + 1e-300) + doubt * Math.log(other);
      const right = errors[labels[row]];
      for (let k = 0; k < classes; k++) errors[k] *= 1 - doubt / other;
      errors[labels[row]] = right - (1 - doubt);
      for (let k = 0; k < classes; k++) gradient[k] += errors[k];
      for (let model = 0; model < models; model++) {
        const { values } = logits[model];
        const at = placeOf(model) + 1;
        for (let k = 0; k < classes; k++) gradient[at + k] += errors[k] * values[row * classes + k];
      }
    }
    weights.forEach((weight, model) => {
      for (let k = 0, at = placeOf(model); k < classes; k++) {
        gradient[at + 1 + k] *= weight[k];
        gradient[at] += gradient[at + 1 + k];
      }
    });
    for (let at = 0; at < point.length; at++) {
      loss += (pulls[at] * point[at] ** 2) / 2;
      gradient[at] += pulls[at] * point[at];
    }
    return loss;
  };
  const point = await minimise(objective, new Float64Array(pulls.length), { steps: 60, tolerance: 1e-5 });
  return {
    weights: weightsAt(point).map((weight) => Float32Array.from(weight)),
    biases: Float32Array.from(point.subarray(0, classes)),
  };
}

/** The mean log loss of held-out logits once they are calibrated, with a weight for each class if given. */
export async function calibratedLoss(
  logits: Matrix,
  labels: Int32Array,
  rows: Int32Array,
  classWeights?: ArrayLike<number>,
): Promise<number> {
  const { weights, biases } = await fitBlend([logits], labels, rows);
  const shifted = biases.map((bias, k) => bias + Math.log(classWeights?.[k] ?? 1));
  const scores = new Float64Array(logits.columns);
  let loss = 0;
  for (const row of rows) {
    blendRow(weights, shifted, [logits], row, scores);
    loss -= (classWeights?.[labels[row]] ?? 1) * Math.log(scores[labels[row]] + 1e-9);
  }
  return loss / rows.length;
}
