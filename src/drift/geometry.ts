import { cosinesWith, largest } from '../stats/nearest.js';
import { type Draws, splits } from '../stats/permutation-test.js';
import { indices, type Random } from '../stats/random.js';
import { addRow } from '../stats/sparse.js';
import { mean, quantile } from '../stats/vector.js';
import type { Mix } from './drift-result.js';
import { bands, compareMix } from './mix.js';
import type { Pool } from './pool.js';

const NEIGHBOURS = 5;
const MEASURED = 300;
const BANDS = 8;

/** The distance between the two sides' mean vectors, and then between those of shuffled sides. */
export function centroidMove({ space, isCurrent, current }: Pool, rounds: number, random: Random): Draws {
  const total = (rows: Int32Array) => {
    const vector = new Float32Array(space.columns);
    for (const row of rows) addRow(space, row, 1, vector);
    return vector;
  };
  const all = total(indices(space.rows));
  return Float64Array.from(
    Array.from(splits(isCurrent, rounds, random), (rows) => {
      const chosen = total(rows);
      let squares = 0;
      for (let k = 0; k < all.length; k++)
        squares += (chosen[k] / current - (all[k] - chosen[k]) / (space.rows - current)) ** 2;
      return Math.sqrt(squares);
    }),
  );
}

/** How near some texts of each side are to their nearest reference texts, themselves aside. */
export function similarity({ space, isCurrent }: Pool, random: Random): Mix {
  const [reference, current] = [0, 1].map((side) =>
    indices(space.rows).filter((row) => isCurrent[row] === side),
  );
  const [before, after] = [reference, current].map((rows) =>
    Array.from(rows.subarray(0, MEASURED), (row, place) => {
      const cosines = cosinesWith(space, row, reference);
      if (rows === reference) cosines[place] = -1;
      return mean(Array.from(largest(cosines, NEIGHBOURS), (nearest) => cosines[nearest]));
    }),
  );
  // Round bands over most of the values. The rest fall into the outer two.
  const [low, high] = [0.02, 0.98].map((share) => quantile([...before, ...after], share));
  const step = Math.max(1, Math.ceil(((high - low) * 100) / BANDS));
  const start = Math.min(Math.floor(low * 100), 100 - step * BANDS);
  const edges = Array.from({ length: BANDS - 1 }, (_, band) => (start + (band + 1) * step) / 100);
  const { names, of } = bands(edges, (edge) => edge.toFixed(2));
  return compareMix(before.map(of), after.map(of), random, names).mix;
}
