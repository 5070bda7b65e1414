import { GroupEvidence } from '../stats/group-evidence.js';
import { type GroupStatistic, permute } from '../stats/permutation-test.js';
import type { Random } from '../stats/random.js';
import { columnCounts, type Membership } from '../stats/sparse.js';
import { sum } from '../stats/vector.js';
import { credibleMove, type Evidence, ROUNDS } from './change-test.js';
import type { Pool } from './pool.js';

// Evidence that ordinary terms reach by chance.
const ORDINARY = 2;
const TOP_TEXTS = 40;

/** Looks for one term that rose or fell far, and for texts in which many rising terms meet. */
export function tellingTerms({ terms, isCurrent, current }: Pool, random: Random): Evidence {
  const evidence = new GroupEvidence(columnCounts(terms), terms.rows, current);
  const { strongest, texts } = permute(terms, isCurrent, ROUNDS, random, {
    strongest: (counts) => evidence.strongest(counts),
    texts: mostTellingTexts(terms, evidence),
  });
  return { draws: [strongest, texts], effect: credibleMove(evidence, columnCounts(terms, isCurrent)) };
}

/**
 * A classifier of the sides so cheap that it is fitted again for every shuffle, which makes the test exact.
 * A small foreign group shows in its top texts long before it moves any average.
 */
function mostTellingTexts({ starts, members, columns }: Membership, evidence: GroupEvidence): GroupStatistic {
  const weights = new Float32Array(columns);
  return (counts, rows) => {
    for (let term = 0; term < columns; term++)
      weights[term] = Math.max(0, evidence.of(term, counts[term]) - ORDINARY);
    const scores = new Float32Array(rows.length);
    for (let i = 0; i < rows.length; i++) {
      const start = starts[rows[i]];
      const end = starts[rows[i] + 1];
      let score = 0;
      for (let at = start; at < end; at++) score += weights[members[at]];
      scores[i] = score / Math.sqrt(end - start + 5);
    }
    return sum(scores.sort().subarray(-TOP_TEXTS));
  };
}
