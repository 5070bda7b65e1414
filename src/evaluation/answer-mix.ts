import type { Interval } from '../base/estimate.js';
import { dirichlet } from '../stats/dirichlet.js';
import { pick, type Random, seededRandom } from '../stats/random.js';
import { mean, quantile, softmax, sum } from '../stats/vector.js';
import { type AnswerTable, drawChances } from './answer-table.js';

/** The best guess at each class's share, and draws that show how else it might be. */
export interface Mix {
  shares: number[];
  draws: number[][];
}

/** From counts of answers, whose last is of abstentions, to the true mix. Its draws pair up from call to call. */
export type MixReader = (counts: readonly number[], random: Random) => Mix;

const [TABLES, DRAWS_A_TABLE, CANDIDATES] = [150, 4, 3000];
// Added to every share, so that what was never seen is not impossible.
const SHARE_PRIOR = 0.5;
// Before its texts are read, an item is taken to be like the traffic, as firmly as this many texts would show.
const LIKE_TRAFFIC = 2;

/**
 * Draws tables that the item may have, and for each the mixes that would be answered as the counts are. Inverting
 * a table would be quicker, but gives shares below 0, or false certainty where they are cut off.
 */
export function correctedBy(table: AnswerTable, item: string, seed: number): MixReader {
  const own = seededRandom(seed);
  const prior = table.shares.map((share) => SHARE_PRIOR + LIKE_TRAFFIC * share);
  const candidates = Array.from({ length: CANDIDATES }, () => dirichlet(prior, own));
  const columns = prior.length + 1;
  const logChances = Array.from({ length: TABLES }, () => {
    const chances = drawChances(table, item, own);
    const logs = new Float32Array(CANDIDATES * columns);
    for (let at = 0; at < CANDIDATES; at++)
      for (let answer = 0; answer < columns; answer++) {
        let chance = 1e-12;
        for (let label = 0; label < prior.length; label++)
          chance += candidates[at][label] * chances[label][answer];
        logs[at * columns + answer] = Math.log(chance);
      }
    return logs;
  });
  const weights = new Float64Array(CANDIDATES);
  return (counts, random) => {
    const draws = logChances.flatMap((logs) => {
      weights.fill(0);
      for (let at = 0, cell = 0; at < CANDIDATES; at++)
        for (let answer = 0; answer < columns; answer++) weights[at] += counts[answer] * logs[cell++];
      softmax(weights);
      return Array.from({ length: DRAWS_A_TABLE }, () => candidates[pick(weights, random)]);
    });
    return { shares: prior.map((_, label) => mean(draws.map((draw) => draw[label]))), draws };
  };
}

/** Takes the answers as right. Each draw gives all the abstentions to one class, since they may all be its. */
export const uncorrected: MixReader = (counts, random) => {
  const classes = counts.length - 1;
  const likely = counts.map((count, at) => count + (at < classes ? SHARE_PRIOR : 0));
  const draws = Array.from({ length: TABLES * DRAWS_A_TABLE }, () => {
    const [seen, taker] = [dirichlet(likely, random), random(classes)];
    return seen.slice(0, classes).map((share, at) => share + (at === taker ? seen[classes] : 0));
  });
  const answered = sum(counts) - counts[classes];
  return {
    shares: counts.slice(0, classes).map((count) => (answered > 0 ? count / answered : 1 / classes)),
    draws,
  };
};

/** A figure of a mix, with its 95% interval. */
export function figureOf(
  { shares, draws }: Mix,
  figure: (shares: number[], draw?: number) => number,
): Interval {
  const [value, values] = [figure(shares), draws.map(figure)];
  return {
    value,
    low: Math.min(value, quantile(values, 0.025)),
    high: Math.max(value, quantile(values, 0.975)),
  };
}
