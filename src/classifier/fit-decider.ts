import { Confusion } from '../evaluation/confusion.js';
import { applyBlend, fitBlend } from '../stats/blend.js';
import { type Matrix, pickRows, rowOf, zeros } from '../stats/matrix.js';
import { indices } from '../stats/random.js';
import { tally } from '../stats/vector.js';
import { type Decider, type Decisions, decide, heaviest } from './decider.js';
import type { Expert, Lesson } from './expert.js';
import { rowsOf } from './splits.js';

// Powers of a class's rarity to try as its weight.
const POWERS = [0.25, 0.5, 0.75, 1];
// Macro-F1 that weights must gain before the likeliest class is given up for them.
const WORTHWHILE = 0.003;

async function fitDecider(
  logits: readonly Matrix[],
  { labels, classes, metric }: Lesson,
  rows: Int32Array,
): Promise<Decider> {
  const blend = await fitBlend(logits, labels, rows);
  let classWeights = new Float32Array(classes).fill(1);
  if (metric === 'accuracy') return { blend, classWeights };

  const scores = pickRows(applyBlend(blend, logits), rows);
  const truth = rows.map((row) => labels[row]);
  const sizes = tally(truth, classes);
  const macroF1 = (weights: Float32Array) => Confusion.of(truth, heaviest(scores, weights)).macroF1().value;
  let best = macroF1(classWeights) + WORTHWHILE;
  for (const power of POWERS) {
    const weights = Float32Array.from(sizes, (size) => (size + 1) ** -power);
    const score = macroF1(weights);
    if (score > best) [best, classWeights] = [score, weights];
  }
  return { blend, classWeights };
}

/** A decider for new texts, and decisions on held-out rows by deciders that had not seen those rows either. */
export async function crossFitDecider(experts: readonly Expert<unknown>[], lesson: Lesson) {
  const { labels, classes, splits } = lesson;
  const logits = experts.map((expert) => expert.outOfFold);
  const outOfFold: Decisions = {
    scores: zeros(labels.length, classes),
    predicted: new Int32Array(labels.length),
  };
  for (const fold of splits.folds) {
    const { scores, predicted } = decide(await fitDecider(logits, lesson, rowsOf(fold, 0)), logits);
    for (const row of rowsOf(fold)) {
      rowOf(outOfFold.scores, row).set(rowOf(scores, row));
      outOfFold.predicted[row] = predicted[row];
    }
  }
  const earlier = splits.latest && (await fitDecider(logits, lesson, rowsOf(splits.latest, 0)));
  return {
    decider: await fitDecider(logits, lesson, indices(labels.length)),
    outOfFold,
    latest:
      earlier &&
      decide(
        earlier,
        experts.map((expert) => expert.latest),
      ),
  };
}
