import { logGamma } from '../stats/beta.js';
import { mean, sum } from '../stats/vector.js';

const FEWEST_A_SIDE = 15;
const LEAST_FALL = 0.05;
// A steady labeller passes this factor, at any of their answers, about one time in as many.
const FACTOR = 20;

/** Of a run of answers, with a flat prior on how often the labeller is right. */
const logEvidence = (right: number, answers: number) =>
  logGamma(right + 1) + logGamma(answers - right + 1) - logGamma(answers + 2);

/**
 * Whether a labeller's answers to anchors, oldest first, have credibly got worse: the Bayes factor for a fall at
 * some point against none. `watched` is how many labellers share the risk of a false alarm.
 */
export function findDrift(
  outcomes: readonly boolean[],
  watched: number,
): { after: number; before: number; since: number } | undefined {
  const marks = outcomes.map(Number);
  const [total, { length }] = [sum(marks), marks];
  let [right, factors, best, bestAt] = [0, 0, 0, 0];
  for (let at = 1; at <= length - FEWEST_A_SIDE; at++) {
    right += marks[at - 1];
    if (at < FEWEST_A_SIDE || right / at - (total - right) / (length - at) < LEAST_FALL) continue;
    const factor = Math.exp(
      logEvidence(right, at) + logEvidence(total - right, length - at) - logEvidence(total, length),
    );
    factors += (2 * factor) / (length - 2 * FEWEST_A_SIDE + 1);
    if (factor > best) [best, bestAt] = [factor, at];
  }
  if (factors < FACTOR * watched) return undefined;
  return { after: bestAt, before: mean(marks.slice(0, bestAt)), since: mean(marks.slice(bestAt)) };
}
