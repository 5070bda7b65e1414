import { kMeans, nearestCentre } from '../stats/k-means.js';
import { type Matrix, pickRows, rowOf } from '../stats/matrix.js';
import { indices, seededRandom, shuffle } from '../stats/random.js';
import { asSparse } from '../stats/sparse.js';
import { topOf } from '../stats/top-list.js';
import type { Shelf } from './shelf.js';

export interface Genres {
  names: string[];
  /** Each item's, by number. */
  of: number[][];
}

const [MOST_GROUPS, FITTED_ON] = [16, 1000];

/** The catalogue's own genres. Where it has none, clusters of its vectors stand in, named after their best-known item. */
export function genresOf(shelf: Shelf, vectors: Matrix, counts: Float32Array): Genres {
  if (shelf.genreNames.length > 0) return { names: shelf.genreNames, of: shelf.genres };
  const isKnown = (item: number) => rowOf(vectors, item).some(Boolean);
  const known = topOf(counts, FITTED_ON, isKnown);
  const groups = Math.min(MOST_GROUPS, Math.floor(known.length / 8));
  if (groups < 2) return { names: [], of: shelf.genres };
  const centres = kMeans(
    asSparse(pickRows(vectors, known)),
    shuffle(indices(known.length), seededRandom(1)),
    groups,
  );
  const one = asSparse(pickRows(vectors, [0]));
  const groupOf = shelf.items.map((_, item) =>
    isKnown(item) ? nearestCentre({ ...one, values: rowOf(vectors, item) }, 0, centres) : -1,
  );
  const used = [...new Set(known.map((item) => groupOf[item]))];
  const lists = new Map(used.map((group, number) => [group, [number]]));
  return {
    names: used.map(
      (group) => `like ${shelf.nameOf(known.find((item) => groupOf[item] === group) as number)}`,
    ),
    of: groupOf.map((group) => lists.get(group) ?? []),
  };
}
