import { permute } from '../stats/permutation-test.js';
import { indices, type Random } from '../stats/random.js';
import { columnCounts } from '../stats/sparse.js';
import { clamp, mean, sum, variance } from '../stats/vector.js';
import type { Signal } from './drift-result.js';
import type { Pool } from './pool.js';
import { LEVEL_ROUNDS, noDriftLevel, ONE_IN_TWENTY, signal } from './signal.js';
import type { TermCensus } from './term-census.js';
import { keepTerms } from './terms.js';

const COMMONEST = 1000;

/** Population stability index and KL(current || reference) of two sets of counts, each smoothed by a half. */
export function divergences(
  reference: ArrayLike<number>,
  current: ArrayLike<number>,
): { psi: number; kl: number } {
  const [before, after] = [reference, current].map((counts) => sum(counts) + counts.length / 2);
  let psi = 0;
  let kl = 0;
  for (let bin = 0; bin < reference.length; bin++) {
    const [p, q] = [(current[bin] + 0.5) / after, (reference[bin] + 0.5) / before];
    psi += (p - q) * Math.log(p / q);
    kl += p * Math.log(p / q);
  }
  return { psi, kl };
}

/**
 * PSI and KL of the commonest words, or pairs, over every row. Without drift both shrink as 1/n + 1/m,
 * so the level that shuffling the sample gives is scaled to the size of the files.
 */
export function termDivergences(
  pool: Pool,
  census: TermCensus,
  pairs: boolean,
  random: Random,
): { psi: Signal; kl: Signal } {
  const { terms, isCurrent, current } = pool;
  const inSample = columnCounts(terms);
  const commonest = indices(terms.columns)
    .filter((term) => Boolean(terms.isPair[term]) === pairs)
    .sort((a, b) => inSample[b] - inSample[a] || a - b)
    .subarray(0, COMMONEST)
    .sort();
  const chosen = new Set(commonest);
  const totals = commonest.map((term) => inSample[term]);
  const ofShuffle = (counts: Int32Array) =>
    divergences(
      totals.map((total, bin) => total - counts[bin]),
      counts,
    );
  const draws = permute(
    keepTerms(terms, (term) => chosen.has(term)),
    isCurrent,
    LEVEL_ROUNDS,
    random,
    {
      psi: (counts) => ofShuffle(counts).psi,
      kl: (counts) => ofShuffle(counts).kl,
    },
  );
  const [before, after] = [census.counts('reference'), census.counts('current')];
  const { psi, kl } = divergences(
    commonest.map((term) => before[term]),
    commonest.map((term) => after[term]),
  );
  const scale =
    (1 / census.texts.reference + 1 / census.texts.current) / (1 / (terms.rows - current) + 1 / current);
  return {
    psi: signal(psi, noDriftLevel(draws.psi) * scale),
    kl: signal(kl, noDriftLevel(draws.kl) * scale),
  };
}

/** Coverage of the new texts' words, against how well each reference text is covered by the others. */
export function coverage({ rows, isCurrent }: Pool, census: TermCensus): Signal {
  const own = rows.flatMap(({ text }, row) => (isCurrent[row] ? [] : (census.ownCoverage(text) ?? [])));
  // A rare word covers two texts or neither, which doubles the reference's variance.
  const error = Math.sqrt(variance(own) * (2 / Math.max(1, own.length) + 1 / census.texts.current));
  const noDrift = clamp(mean(own) - ONE_IN_TWENTY * error);
  return { value: census.coverage, noDrift, beyond: census.coverage < noDrift };
}
