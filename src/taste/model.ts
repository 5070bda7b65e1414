import { type ConfidenceModel, PRIOR_CONFIDENCE } from './confidence.js';
import type { EventLog } from './event-log.js';
import { fitConfidence } from './fit-confidence.js';
import { fitRanker } from './fit-ranker.js';
import { type LessonPlan, lessonsFrom } from './lessons.js';
import { type Links, linksOf } from './links.js';
import { PRIOR_RANKER, type Ranker } from './ranker.js';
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
