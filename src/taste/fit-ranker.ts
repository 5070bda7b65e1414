import { minimise } from '../stats/minimise.js';
import { addTo } from '../stats/subspace.js';
import { softmax, sum } from '../stats/vector.js';
import { FEATURE_NAMES, FIRST_HABIT, ROW } from './features.js';
import type { Lesson } from './lessons.js';
import { PRIOR_RANKER, type Ranker, scoresOf, weightsFor } from './ranker.js';

const PULL_TO_PRIOR = 40;
// Shifts are fitted in units this small, which pulls them harder towards 0.
const SHIFT = 0.2;
const STEPS = 30;

/** Listwise softmax regression (Cao et al. 2007), pulled towards the prior weights. */
export async function fitRanker(lessons: readonly Lesson[]): Promise<Ranker> {
  const { centre, spread } = momentsOf(lessons);
  const standard = lessons.map((lesson) => {
    const values = lesson.features.values.slice();
    for (let at = 0; at < values.length; )
      for (let k = 0; k < ROW; k++, at++) values[at] = (values[at] - centre[k]) / spread[k];
    return { ...lesson, features: { ...lesson.features, values } };
  });
  const fitted = await fitStandard(
    standard,
    PRIOR_RANKER.linear.map((weight, k) => weight * spread[k]),
  );
  const atZero = weightsFor(
    fitted,
    centre.map((middle, k) => -middle / spread[k]),
  );
  return {
    linear: atZero.map((weight, k) => weight / spread[k]),
    shifts: fitted.shifts.map(
      (shift, at) => shift / spread[at % ROW] / spread[FIRST_HABIT + Math.floor(at / ROW)],
    ),
  };
}

function momentsOf(lessons: readonly Lesson[]) {
  const [totals, squares] = [new Float64Array(ROW), new Float64Array(ROW)];
  for (const { values } of lessons.map(({ features }) => features))
    for (let at = 0; at < values.length; )
      for (let k = 0; k < ROW; k++, at++) {
        totals[k] += values[at];
        squares[k] += values[at] * values[at];
      }
  const rows = sum(lessons.map(({ features }) => features.rows));
  const centre = Float32Array.from(totals, (total) => total / rows);
  // The floor keeps a feature that hardly varied here from counting hugely where it does.
  const spread = Float32Array.from(squares, (total, k) =>
    Math.sqrt(Math.max(k < FIRST_HABIT ? 0.01 : 0.1, total / rows - centre[k] ** 2)),
  );
  return { centre, spread };
}

/** Turns scores into the slope of a lesson's loss, in place, and returns the loss. */
function slopes(scores: Float32Array, { taken, offsets, weight }: Lesson): number {
  for (let row = 0; row < scores.length; row++) scores[row] += offsets[row];
  softmax(scores);
  const share = 1 / sum(taken);
  let loss = 0;
  for (let row = 0; row < scores.length; row++) {
    if (taken[row]) loss -= share * Math.log(scores[row]);
    scores[row] = weight * (scores[row] - taken[row] * share);
  }
  return weight * loss;
}

async function fitStandard(lessons: readonly Lesson[], prior: Float32Array): Promise<Ranker> {
  const start = new Float64Array(ROW * (1 + FEATURE_NAMES.length - FIRST_HABIT));
  start.set(prior);
  const rankerAt = (point: Float64Array) => ({
    linear: Float32Array.from(point.subarray(0, ROW)),
    shifts: Float32Array.from(point.subarray(ROW), (shift) => shift * SHIFT),
  });
  const objective = (point: Float64Array, gradient: Float64Array) => {
    const [ranker, slope, total] = [rankerAt(point), new Float32Array(ROW), new Float32Array(point.length)];
    let loss = 0;
    for (const lesson of lessons) {
      const { values } = lesson.features;
      const scores = scoresOf(ranker, lesson.features);
      loss += slopes(scores, lesson);
      slope.fill(0);
      for (let row = 0; row < scores.length; row++) addTo(slope, 0, values, row * ROW, scores[row], ROW);
      for (let to = 0, habit = FIRST_HABIT - 1; to < total.length; to += ROW, habit++)
        addTo(total, to, slope, 0, to === 0 ? 1 : SHIFT * values[habit], ROW);
    }
    for (let k = 0; k < point.length; k++) {
      loss += (PULL_TO_PRIOR * (point[k] - start[k]) ** 2) / 2;
      gradient[k] = total[k] + PULL_TO_PRIOR * (point[k] - start[k]);
    }
    return loss;
  };
  return rankerAt(await minimise(objective, start, { steps: STEPS, tolerance: 1e-5 }));
}
