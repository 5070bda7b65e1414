import { excerpt } from '../base/words.js';
import { GroupEvidence } from '../stats/group-evidence.js';
import { kMeans, nearestCentre } from '../stats/k-means.js';
import { indices } from '../stats/random.js';
import { columnCounts, dotRow } from '../stats/sparse.js';
import { clamp, quantile } from '../stats/vector.js';
import { Tokens } from '../text/tokens.js';
import { CREDIBLE } from './change-test.js';
import type { Cluster } from './drift-result.js';
import { distinctExamples } from './examples.js';
import type { Pool } from './pool.js';
import { forEachTerm } from './terms.js';

// A text stands out when it looks newer than this share of the reference.
const USUAL = 0.97;
const MOST_CLUSTERS = 6;
const NAMING_TERMS = 5;

/** Groups the new texts that stand out, and keeps the groups that the reference has far fewer of. */
export function newClusters(pool: Pool, novelty: Float32Array, crowded?: Uint8Array): Cluster[] {
  const { rows, features, isCurrent, current } = pool;
  const bar = quantile(
    novelty.filter((_, row) => !isCurrent[row]),
    USUAL,
  );
  const novel = novelty.filter((score, row) => isCurrent[row] && score > bar).length;
  // A classifier that has found little would only add its noise to the crowded regions.
  const isClear = !crowded?.includes(1) || novel / current > 4 * (1 - USUAL);
  const standing = indices(rows.length).filter((row) => crowded?.[row] || (isClear && novelty[row] > bar));
  const fresh = standing.filter((row) => isCurrent[row]);
  const centres = kMeans(features, fresh, clamp(Math.floor(Math.sqrt(fresh.length / 20)), 1, MOST_CLUSTERS));
  const nearest = standing.map((row) => nearestCentre(features, row, centres));

  const clusters = centres.flatMap((centre, index) => {
    const members = standing.filter((_, at) => nearest[at] === index);
    const own = members.filter((row) => isCurrent[row]);
    const shares = {
      reference: (members.length - own.length) / (rows.length - current),
      current: own.length / current,
    };
    const evidence = new GroupEvidence(Int32Array.of(members.length), rows.length, current).of(0, own.length);
    if (evidence < CREDIBLE || shares.current < 2 * shares.reference) return [];
    const central = Array.from(own, (row) => ({ row, cosine: dotRow(features, row, centre) }))
      .sort((a, b) => b.cosine - a.cosine)
      .map(({ row }) => rows[row]);
    const terms = namingWords(pool, own);
    const named = central.filter(({ text }) => text.toLowerCase().includes(terms[0]));
    return { ...shares, terms, examples: distinctExamples([...named, ...central], terms[0]) };
  });
  return clusters.sort((a, b) => b.current - a.current);
}

/** The words that set some rows apart from all the others. */
function namingWords({ rows, terms }: Pool, members: Int32Array): string[] {
  const chosen = new Uint8Array(rows.length);
  for (const row of members) chosen[row] = 1;
  const [sizes, counts] = [columnCounts(terms), columnCounts(terms, chosen)];
  const evidence = new GroupEvidence(sizes, rows.length, members.length);
  const best = indices(terms.columns)
    .filter((term) => !terms.isPair[term] && counts[term] / members.length > (2 * sizes[term]) / rows.length)
    .sort((a, b) => evidence.of(b, counts[b]) - evidence.of(a, counts[a]))
    .subarray(0, NAMING_TERMS);
  const spellings = new Map(Array.from(best, (term) => [terms.hashes[term], '']));
  const tokens = new Tokens();
  for (const row of members) {
    forEachTerm(tokens.read(rows[row].text), (hash, first) => {
      if (spellings.get(hash) === '') spellings.set(hash, excerpt(tokens.spelling(first), 40));
    });
  }
  return [...spellings.values()];
}
