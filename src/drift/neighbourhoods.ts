import { GroupEvidence } from '../stats/group-evidence.js';
import { type Matrix, type Multiply, normaliseRows, rowOf, rowRange } from '../stats/matrix.js';
import { largest } from '../stats/nearest.js';
import { splits } from '../stats/permutation-test.js';
import { whitenedComponents } from '../stats/principal-components.js';
import type { Random } from '../stats/random.js';
import { columnCounts, fromColumns, type Membership } from '../stats/sparse.js';
import { credibleMove, type Evidence, ROUNDS } from './change-test.js';
import type { Pool } from './pool.js';

const DIRECTIONS = 64;
const LINKS = 15;
const STEPS = 3;
/** Standard errors past which a text's surroundings count as crowded. */
const CROWDED = 3;
// The effect is read from neighbourhoods of these sizes around some texts.
const CENTRES = 600;
const SIZES = [32, 64, 128, 256];
const BLOCK = 512;

export interface Crowding extends Evidence {
  /** Marks the texts, of either side, whose surroundings the current side crowds. */
  crowded: Uint8Array;
}

/**
 * Looks for regions that one side crowds. Each text is linked to its nearest, and the sides are smoothed
 * along the links, so a region may have any shape. Giving each main direction the same spread keeps style
 * and sentiment from drowning a small new subject.
 */
export async function crowdedRegions(
  { isCurrent, current }: Pool,
  vectors: Matrix,
  multiply: Multiply,
  random: Random,
): Promise<Crowding> {
  const { rows } = vectors;
  const width = Math.min(DIRECTIONS, rows >> 2, vectors.columns >> 1);
  const nearest = await nearestRows(
    normaliseRows(await whitenedComponents(vectors, width, multiply, random)),
    multiply,
  );
  const links = linksOf(nearest);
  const smoothed = Array.from(splits(isCurrent, ROUNDS, random), (chosen) => {
    let values: Float32Array = new Float32Array(rows).fill(-current / rows);
    for (const row of chosen) values[row] += 1;
    for (let step = 0; step < STEPS; step++) values = smooth(values, links);
    return values;
  });
  const spreads = new Float64Array(rows).map((_, row) =>
    Math.sqrt(smoothed.reduce((squares, values) => squares + values[row] ** 2, 1e-12) / smoothed.length),
  );
  const draws = Float64Array.from(smoothed, (values) => {
    const excess = [0, 0];
    for (let row = 0; row < rows; row++)
      excess[Number(values[row] > 0)] += Math.max(0, Math.abs(values[row]) / spreads[row] - CROWDED) ** 2;
    return Math.max(...excess);
  });

  const sizes = SIZES.filter((size) => size <= rows / 2);
  const groups = fromColumns(
    rows,
    nearest.slice(0, CENTRES).flatMap((list) => sizes.map((size) => list.subarray(0, size))),
  );
  return {
    draws: [draws],
    effect: credibleMove(
      new GroupEvidence(columnCounts(groups), rows, current),
      columnCounts(groups, isCurrent),
    ),
    crowded: Uint8Array.from(smoothed[0], (value, row) => Number(value > CROWDED * spreads[row])),
  };
}

/** Each row's nearest rows. The pool is shuffled, so the first rows, which get longer lists, are a random choice. */
async function nearestRows(points: Matrix, multiply: Multiply): Promise<Int32Array[]> {
  const nearest: Int32Array[] = [];
  for (let first = 0; first < points.rows; first += BLOCK) {
    const cosines = await multiply(
      rowRange(points, first, Math.min(points.rows, first + BLOCK)),
      points,
      'b',
    );
    for (let row = 0; row < cosines.rows; row++)
      nearest.push(largest(rowOf(cosines, row), first + row < CENTRES ? Math.max(...SIZES) : LINKS));
  }
  return nearest;
}

/** Links each row to its nearest rows, and to those that it is among the nearest of. */
function linksOf(nearest: readonly Int32Array[]): Membership {
  const linked = nearest.map((list) => Array.from(list.subarray(0, LINKS)));
  nearest.forEach((list, row) => {
    for (const other of list.subarray(0, LINKS)) linked[other].push(row);
  });
  return fromColumns(nearest.length, linked);
}

function smooth(values: Float32Array, { rows, starts, members }: Membership): Float32Array {
  const means = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const end = starts[row + 1];
    let total = 0;
    for (let at = starts[row]; at < end; at++) total += values[members[at]];
    means[row] = total / (end - starts[row]);
  }
  return means;
}
