import { calibratedLoss } from '../stats/blend.js';
import { fitLogistic, type LogisticProblem } from '../stats/logistic.js';
import {
  type Matrix,
  type Multiply,
  pickColumns,
  rowOf,
  rowRange,
  sharedZeros,
  zeros,
} from '../stats/matrix.js';
import { indices } from '../stats/random.js';
import { whitening } from '../stats/whitening.js';
import type { Expert, Lesson } from './expert.js';
import { refitWeight, rowsOf } from './splits.js';
import type { VectorViews, Views } from './vector-views.js';

// From strong to weak: each fit starts from the last, and the search ends when the loss turns up.
const PENALTIES = [8, 2, 0.5, 0.125, 0.03, 0.008, 0.002];
// From this many rows, one fold is enough to choose a penalty.
const PLENTY = 1500;
const [ROW_RIDGE, KERNEL_RIDGE] = [0.001, 0.01];
// Rows turned at a time, so that no second copy of them all is made.
const BLOCK = 2048;

/** A logistic head on each view, in the order of `vectorLogits`. */
export async function fitVectorExperts(
  views: Views,
  viewer: VectorViews,
  lesson: Lesson,
  onFit: (share: number) => void,
): Promise<Expert<Matrix>[]> {
  const { multiply } = viewer;
  const linear = async (features: Matrix) => {
    if (features.rows * 2 > features.columns) return fitHead(features, lesson, multiply);
    // The best weights are a mix of the rows, so with few rows there are fewer numbers to find.
    const whiten = await whitening(await multiply(features, features, 'b'), ROW_RIDGE, multiply);
    return fitInBasis(features, await multiply(features, whiten, 'a'), lesson, multiply);
  };
  const allLayers = await linear(views.allLayers);
  onFit(0.4);
  const lastLayer = await linear(views.lastLayer);
  onFit(0.5);
  const whiten = await whitening(await viewer.kernel(), KERNEL_RIDGE, multiply);
  return [allLayers, lastLayer, await fitInBasis(views.nearness, whiten, lesson, multiply)];
}

/** Fits on the features times `basis`, and returns weights for the features themselves. */
async function fitInBasis(
  features: Matrix,
  basis: Matrix,
  lesson: Lesson,
  multiply: Multiply,
): Promise<Expert<Matrix>> {
  const turned = sharedZeros(features.rows, basis.columns);
  for (let first = 0; first < features.rows; first += BLOCK) {
    const block = rowRange(features, first, Math.min(features.rows, first + BLOCK));
    turned.values.set((await multiply(block, basis)).values, first * basis.columns);
  }
  const head = await fitHead(turned, lesson, multiply);
  return { ...head, weights: await multiply(basis, head.weights) };
}

export function vectorLogits(views: Views, heads: readonly Matrix[], multiply: Multiply): Promise<Matrix[]> {
  return Promise.all(
    [views.allLayers, views.lastLayer, views.nearness].map((view, at) => multiply(view, heads[at])),
  );
}

async function fitHead(
  features: Matrix,
  { labels, classes, splits }: Lesson,
  multiply: Multiply,
): Promise<Expert<Matrix>> {
  const problem = { features, labels, classes, multiply };
  const { folds, latest } = splits;
  const penalty = await choosePenalty(problem, features.rows < PLENTY ? folds : folds.slice(0, 1));
  const leftOut = [...folds, ...(latest ? [latest] : []), new Uint8Array(features.rows)];
  const penalties = leftOut.map(() => penalty).with(-1, penalty / refitWeight(splits));
  const weights = await fitLogistic(problem, leftOut, penalties);
  const logits = await multiply(features, weights);
  return {
    weights: pickColumns(weights, weights.columns - classes),
    outOfFold: heldOutLogits(logits, folds, classes),
    latest: pickColumns(logits, folds.length * classes, (folds.length + 1) * classes),
  };
}

async function choosePenalty(problem: LogisticProblem, folds: readonly Uint8Array[]): Promise<number> {
  const { features, labels, classes, multiply } = problem;
  const rows = indices(features.rows).filter((row) => folds.some((fold) => fold[row]));
  let best = { penalty: PENALTIES[0], loss: Number.POSITIVE_INFINITY };
  let weights: Matrix | undefined;
  for (const penalty of PENALTIES) {
    weights = await fitLogistic(
      problem,
      folds,
      folds.map(() => penalty),
      weights,
    );
    const loss = await calibratedLoss(
      heldOutLogits(await multiply(features, weights), folds, classes),
      labels,
      rows,
    );
    if (loss >= best.loss) break;
    best = { penalty, loss };
  }
  return best.penalty;
}

/** From the logits of several fits side by side, each row's under the fit that left it out. */
function heldOutLogits(logits: Matrix, folds: readonly Uint8Array[], classes: number): Matrix {
  const heldOut = zeros(logits.rows, classes);
  folds.forEach((fold, fit) => {
    for (const row of rowsOf(fold))
      rowOf(heldOut, row).set(rowOf(logits, row).subarray(fit * classes, (fit + 1) * classes));
  });
  return heldOut;
}
