import { calibratedLoss } from '../stats/blend.js';
import { fitLinearSvm, margin } from '../stats/linear-svm.js';
import { type Matrix, zeros } from '../stats/matrix.js';
import { indices, seededRandom } from '../stats/random.js';
import type { Sparse } from '../stats/sparse.js';
import { tally } from '../stats/vector.js';
import type { Expert, Lesson } from './expert.js';
import { refitWeight, rowsOf } from './splits.js';

// Class weights are tried once the commonest class has this many times the rows of the rarest.
const LOPSIDED = 3;
const BALANCE = 0.75;

/** One linear SVM a class, with weights as `ngramLogits` takes them. */
export async function fitNgramExpert(
  features: Sparse,
  lesson: Lesson,
  onFit: (share: number) => void,
): Promise<Expert<Matrix>> {
  const { labels, classes, splits, seed } = lesson;
  const costs = await chooseCosts(features, lesson);
  const refitCosts = costs.map((cost) => cost * refitWeight(splits));
  const [outOfFold, latest] = [zeros(features.rows, classes), zeros(features.rows, classes)];
  const weights = zeros(features.columns + 1, classes);
  const targets = [outOfFold, latest, weights];
  forEachClass(lesson, targets, (index, signs) => {
    const meanDuals = new Float32Array(features.rows);
    for (const fold of splits.folds) {
      const duals = scoreHeldOut({ features, signs, costs, seed }, fold, outOfFold, index);
      for (let row = 0; row < duals.length; row++) meanDuals[row] += duals[row] / splits.folds.length;
    }
    if (splits.latest) scoreHeldOut({ features, signs, costs, seed }, splits.latest, latest, index);
    const all = fitLinearSvm(
      { features, rows: indices(labels.length), signs, costs: refitCosts },
      meanDuals,
      seededRandom(seed),
    );
    for (let ngram = 0; ngram < all.length; ngram++) weights.values[ngram * classes + index] = all[ngram];
    onFit((index + 1) / classes);
  });
  return { weights, outOfFold, latest };
}

/** Fits each class against the rest. Of two classes, the second's columns are the first's negated. */
function forEachClass(
  { labels, classes }: Lesson,
  targets: Matrix[],
  fit: (index: number, signs: Int8Array) => void,
): void {
  for (let index = 0; index < (classes === 2 ? 1 : classes); index++) {
    fit(
      index,
      Int8Array.from(labels, (label) => (label === index ? 1 : -1)),
    );
  }
  if (classes > 2) return;
  for (const { values } of targets)
    for (let at = 0; at < values.length; at += 2) values[at + 1] = -values[at];
}

interface Setting {
  features: Sparse;
  signs: Int8Array;
  costs: Float32Array;
  seed: number;
}

/** Writes the held-out rows' logits for one class, and returns the duals. */
function scoreHeldOut(setting: Setting, heldOut: Uint8Array, logits: Matrix, index: number): Float32Array {
  const duals = new Float32Array(heldOut.length);
  const weights = fitLinearSvm({ ...setting, rows: rowsOf(heldOut, 0) }, duals, seededRandom(setting.seed));
  for (const row of rowsOf(heldOut))
    logits.values[row * logits.columns + index] = margin(setting.features, row, weights);
  return duals;
}

/** For macro-F1, mistakes on rare classes cost more, if that measures better on the first fold. */
async function chooseCosts(features: Sparse, lesson: Lesson): Promise<Float32Array> {
  const { labels, classes, splits, metric, seed } = lesson;
  const sizes = tally(labels, classes);
  const rarities = Float64Array.from(sizes, (size) => labels.length / classes / size);
  // With many classes each has few rows, which must be fitted more closely.
  const cost = Math.max(0.4, Math.log2(classes) / 4);
  const candidates = [0, BALANCE].map((power) =>
    Float32Array.from(labels, (label) => cost * rarities[label] ** power),
  );
  if (metric === 'accuracy' || Math.max(...sizes) < LOPSIDED * Math.min(...sizes)) return candidates[0];

  const losses: number[] = [];
  for (const costs of candidates) {
    const logits = zeros(features.rows, classes);
    forEachClass(lesson, [logits], (index, signs) =>
      scoreHeldOut({ features, signs, costs, seed }, splits.folds[0], logits, index),
    );
    losses.push(await calibratedLoss(logits, labels, rowsOf(splits.folds[0]), rarities));
  }
  return candidates[losses[1] < losses[0] ? 1 : 0];
}
