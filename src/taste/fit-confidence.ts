import { minimise } from '../stats/minimise.js';
import { mean, quantile, sum } from '../stats/vector.js';
import { type ConfidenceModel, PRIOR_CONFIDENCE, sumOf, termsOf } from './confidence.js';
import type { Lesson } from './lessons.js';
import { type Ranker, scoresOf } from './ranker.js';

// The prior weights, as log-odds; and how far the log of each may usually lie from that.
const [PRIOR_SCALE, SPREAD] = [0.1, 1];

/** How many of the ranker's first ten were taken. */
function hitsOf({ features, taken, offsets }: Lesson, ranker: Ranker): number {
  const scores = scoresOf(ranker, features);
  const above = (row: number) =>
    sum(scores.map((score, other) => (score > scores[row] ? Math.exp(offsets[other]) : 0)));
  return taken.filter((isTaken, row) => isTaken && above(row) < 9.5).length;
}

/**
 * Logistic regression of whether a hit was the ranker's or the popular list's, so that the sum is the log of the lift
 * over popular. A weight may grow or shrink but never turn, since more evidence must never mean less confidence.
 */
export async function fitConfidence(lessons: readonly Lesson[], ranker: Ranker): Promise<ConfidenceModel> {
  const rows = lessons.map((own) => ({
    terms: termsOf(own.signs),
    ours: hitsOf(own, ranker),
    theirs: own.popularHits,
  }));
  const centres = PRIOR_CONFIDENCE.weights.map((_, k) => mean(rows.map(({ terms }) => terms[k])));
  const weightsAt = (point: Float64Array) =>
    PRIOR_CONFIDENCE.weights.map((prior, k) => PRIOR_SCALE * prior * Math.exp(point[k]));
  const last = centres.length;
  const objective = (point: Float64Array, gradient: Float64Array) => {
    const weights = weightsAt(point);
    gradient.set(point.map((own) => own / SPREAD ** 2));
    let loss = sum(point.map((own) => (own / SPREAD) ** 2 / 2));
    for (const { terms, ours, theirs } of rows) {
      const parts = terms.map((term, k) => weights[k] * (term - centres[k]));
      const odds = point[last] + sum(parts);
      loss += (ours + theirs) * Math.log1p(Math.exp(odds)) - ours * odds;
      const slope = (ours + theirs) / (1 + Math.exp(-odds)) - ours;
      for (let k = 0; k <= last; k++) gradient[k] += slope * (parts[k] ?? 1);
    }
    return loss;
  };
  const weights = weightsAt(
    await minimise(objective, new Float64Array(last + 1), { steps: 40, tolerance: 1e-8 }),
  );
  const sums = lessons.map(({ signs }) => sumOf(signs, weights));
  return { weights, quantiles: Array.from({ length: 21 }, (_, step) => quantile(sums, step / 20)) };
}
