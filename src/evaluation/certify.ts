import { binomialAtMost } from '../stats/beta.js';
import { argmax } from '../stats/vector.js';

export interface JudgedAnswer {
  confidence: number;
  /** The inverse of its chance of being drawn. */
  weight: number;
  wrong: boolean;
}

export interface Certified {
  /** The lowest confidence down to which the error is shown to be within the rate; null if there is none. */
  threshold: number | null;
  /** The strictest threshold that had labels enough to pass; null if none had. */
  strictest: number | null;
}

// Each of two walks may be wrong this often.
const RISK = 0.025;
const STEPS = 50;

/** The answers at or above a threshold. `rows` is what they are worth as a simple random sample. */
interface Cut {
  threshold: number;
  rows: number;
  error: number;
  /** The error that the confidences promise. */
  promised: number;
  /** As `rows`, but no more than the errors' own variance bears out (Korn and Graubard 1998). */
  testedRows: number;
}

/** The fewest answers, none of them wrong, that can certify a rate. */
export const fewestToCertify = (maxError: number) => Math.ceil(Math.log(RISK) / Math.log1p(-maxError));

/**
 * Learn then Test (Angelopoulos and others 2021): walks from strict thresholds to loose ones, and stops at the first
 * whose answers fail a binomial test. Where the walks start is chosen without the labels, so it costs no risk.
 */
export function certifyThreshold(answers: readonly JudgedAnswer[], maxError: number): Certified {
  const cuts = cutsOf(answers);
  const chance = (error: number, rows: number) => binomialAtMost(error * rows, rows, maxError);
  const firstToPassAt = (error: number) => cuts.findIndex(({ rows }) => chance(error, rows) <= RISK);
  const strictest = firstToPassAt(0);
  if (strictest < 0) return { threshold: null, strictest: null };

  // One start trusts only the order of the confidences. The other takes them to promise half the true error.
  const starts = [
    Math.max(strictest, firstToPassAt(maxError / 4)),
    argmax(cuts.map(({ promised, rows }) => -chance(2 * promised, rows))),
  ];
  let loosest = -1;
  for (const start of starts)
    for (let at = start; at < cuts.length && chance(cuts[at].error, cuts[at].testedRows) <= RISK; at++)
      loosest = Math.max(loosest, at);
  return { threshold: cuts[loosest]?.threshold ?? null, strictest: cuts[strictest].threshold };
}

function cutsOf(answers: readonly JudgedAnswer[]): Cut[] {
  const sorted = answers.toSorted((a, b) => b.confidence - a.confidence);
  const cuts: Cut[] = [];
  let [taken, weights, squares, errors, errorSquares, doubt] = [0, 0, 0, 0, 0, 0];
  for (const [at, { confidence, weight, wrong }] of sorted.entries()) {
    weights += weight;
    squares += weight ** 2;
    doubt += weight * (1 - confidence);
    if (wrong) [errors, errorSquares] = [errors + weight, errorSquares + weight ** 2];
    const isStep = at + 1 === sorted.length || at + 1 - taken >= sorted.length / STEPS;
    if (!isStep || confidence === sorted[at + 1]?.confidence) continue;
    taken = at + 1;
    const [error, rows] = [errors / weights, weights ** 2 / squares];
    const variance = (errorSquares * (1 - 2 * error) + squares * error ** 2) / weights ** 2;
    const testedRows = variance > 0 ? Math.min(rows, (error * (1 - error)) / variance) : rows;
    cuts.push({ threshold: confidence, rows, error, promised: doubt / weights, testedRows });
  }
  return cuts;
}
