import { minimise } from '../stats/minimise.js';
import { mean, quantile, sum, variance } from '../stats/vector.js';
import { type ConfidenceModel, PRIOR_CONFIDENCE, sumOf, termsOf } from './confidence.js';
import type { EventLog } from './event-log.js';
import { fitRanker } from './fit-ranker.js';
import { type Lesson, type LessonPlan, lessonsFrom } from './lessons.js';
import { type Links, linksOf } from './links.js';
import { PRIOR_RANKER, type Ranker, scoresOf } from './ranker.js';
import { Scene } from './scene.js';
import type { Shelf } from './shelf.js';

/** What is fitted to outcomes. It holds nothing of any one user or item. */
export interface TasteModel {
  ranker: Ranker;
  confidence: ConfidenceModel;
  /** How many past moments of users it learnt from. */
  lessons: number;
}

export const PRIOR_MODEL: TasteModel = { ranker: PRIOR_RANKER, confidence: PRIOR_CONFIDENCE, lessons: 0 };

/** A ranker is refitted when the log has grown by this much. */
export const REFIT_GROWTH = 1.15;

// With fewer, the fit would only add noise to the prior weights.
const FEWEST_LESSONS = 50;
const PULL_TO_PRIOR = 100;

/** `links` are those as of the plan's moment, for a caller that has them already. */
export async function fitModel(
  log: EventLog,
  shelf: Shelf,
  plan: LessonPlan,
  links?: Links,
): Promise<TasteModel> {
  const scene = new Scene(shelf, links ?? linksOf(log, plan.at, shelf, plan.rules, plan.onProgress));
  const lessons = lessonsFrom(log, scene, plan);
  if (lessons.length < FEWEST_LESSONS) return PRIOR_MODEL;
  plan.onProgress?.({ step: 'Fitting the ranker', done: 0, total: 1 });
  const ranker = await fitRanker(lessons);
  return { ranker, confidence: await fitConfidence(lessons, ranker), lessons: lessons.length };
}

/** How many of the ranker's first ten were taken. */
function hitsOf({ features, taken, offsets }: Lesson, ranker: Ranker): number {
  const scores = scoresOf(ranker, features);
  const above = (row: number) =>
    sum(scores.map((score, other) => (score > scores[row] ? Math.exp(offsets[other]) : 0)));
  return taken.filter((isTaken, row) => isTaken && above(row) < 9.5).length;
}

/** Ridge regression of what the ranker gains over recently popular items, on the signs of confidence. */
async function fitConfidence(lessons: readonly Lesson[], ranker: Ranker): Promise<ConfidenceModel> {
  const standard = (values: number[]) => {
    const [centre, spread] = [mean(values), Math.sqrt(variance(values)) + 0.05];
    return { spread, values: values.map((value) => (value - centre) / spread) };
  };
  const gains = standard(lessons.map((own) => hitsOf(own, ranker) - own.popularHits)).values;
  const rows = lessons.map(({ signs }) => termsOf(signs));
  const terms = PRIOR_CONFIDENCE.weights.map((_, k) => standard(rows.map((row) => row[k])));
  const prior = Float64Array.from(terms, ({ spread }, k) => 0.2 * PRIOR_CONFIDENCE.weights[k] * spread);
  const objective = (point: Float64Array, gradient: Float64Array) => {
    const misses = gains.map((gain, n) =>
      terms.reduce((total, { values }, k) => total + point[k] * values[n], -gain),
    );
    const pulls = point.map((weight, k) => weight - prior[k]);
    gradient.set(
      terms.map(
        ({ values }, k) => sum(values.map((value, n) => value * misses[n])) + PULL_TO_PRIOR * pulls[k],
      ),
    );
    return (sum(misses.map((miss) => miss ** 2)) + PULL_TO_PRIOR * sum(pulls.map((pull) => pull ** 2))) / 2;
  };
  const fitted = await minimise(objective, prior, { steps: 30, tolerance: 1e-9 });
  const weights = terms.map(({ spread }, k) => fitted[k] / spread);
  const sums = lessons.map(({ signs }) => sumOf(signs, weights));
  return { weights, quantiles: Array.from({ length: 21 }, (_, step) => quantile(sums, step / 20)) };
}
