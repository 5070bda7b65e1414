import { normaliseRows, rowOf, zeros } from './matrix.js';
import { addRow, dotRow, type Sparse } from './sparse.js';
import { argmax } from './vector.js';

const ROUNDS = 12;

/** The centre nearest to a row. */
export function nearestCentre(space: Sparse, row: number, centres: readonly Float32Array[]): number {
  return argmax(centres.map((centre) => dotRow(space, row, centre)));
}

/** Spherical k-means (Dhillon and Modha 2001) on `rows`, which must be in random order. Returns the centres. */
export function kMeans(space: Sparse, rows: Int32Array, count: number): Float32Array[] {
  const matrix = zeros(count, space.columns);
  const centres = Array.from({ length: count }, (_, centre) => rowOf(matrix, centre));
  // Starting from a random partition: single sparse texts share too few words to be centres.
  let members = rows.map((_, at) => at % count);
  for (let round = 0; round < ROUNDS; round++) {
    if (round > 0) members = rows.map((row) => nearestCentre(space, row, centres));
    matrix.values.fill(0);
    rows.forEach((row, at) => {
      addRow(space, row, 1, centres[members[at]]);
    });
    normaliseRows(matrix);
  }
  return centres;
}
