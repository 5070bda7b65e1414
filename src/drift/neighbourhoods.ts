import { GroupEvidence } from '../stats/group-evidence.js';
import { cosinesWith, largest } from '../stats/nearest.js';
import { permute } from '../stats/permutation-test.js';
import { indices, type Random } from '../stats/random.js';
import { columnCounts, fromColumns } from '../stats/sparse.js';
import { credibleMove, type Evidence, ROUNDS } from './change-test.js';
import type { Pool } from './pool.js';

const CENTRES = 600;
const SIZES = [16, 32, 64, 128, 256, 512];

/** A scan statistic (Kulldorff 1997): looks for a neighbourhood of texts that one side crowds. */
export function crowdedNeighbourhoods({ space, isCurrent, current }: Pool, random: Random): Evidence {
  const all = indices(space.rows);
  const sizes = SIZES.filter((size) => size <= space.rows / 2);
  // The pool is shuffled, so its first rows are a random choice.
  const neighbourhoods = Array.from(all.subarray(0, CENTRES)).flatMap((centre) => {
    const nearest = largest(cosinesWith(space, centre, all), Math.max(...sizes));
    return sizes.map((size) => nearest.subarray(0, size));
  });
  const groups = fromColumns(space.rows, neighbourhoods);
  const evidence = new GroupEvidence(columnCounts(groups), space.rows, current);
  const { strongest } = permute(groups, isCurrent, ROUNDS, random, {
    strongest: (counts) => evidence.strongest(counts),
  });
  return { draws: [strongest], effect: credibleMove(evidence, columnCounts(groups, isCurrent)) };
}
