import type { Answer } from '../base/answer.js';
import { wilson } from '../stats/proportion.js';
import { mean } from '../stats/vector.js';

/**
 * Whether logged answers are too good to have been made without sight of the labels. Some labels are
 * ambiguous or wrong, so even a much stronger model keeps a fair part of the errors that `rivalAccuracy`,
 * an honest held-out score on the same rows, shows. A regularised model memorises only in part, but then
 * it is also right far more often than it believes, which strong models never are.
 */
export function looksMemorised(
  answers: readonly Answer[],
  labels: Int32Array,
  rivalAccuracy: number,
): boolean {
  const accuracy = mean(answers.map(({ predicted }, row) => Number(predicted === labels[row])));
  const errorsKept = (1 - wilson(accuracy, labels.length).low) / (1 - rivalAccuracy);
  const confidence = answers.flatMap(({ confidence }) => confidence ?? []);
  const modest = confidence.length > 0 && accuracy - mean(confidence) > 0.08;
  const flawless = accuracy > 0.995 && (1 - rivalAccuracy) * labels.length >= 8 && errorsKept < 0.6;
  return flawless || errorsKept < (modest ? 0.7 : 0.15);
}
