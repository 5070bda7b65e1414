import { type Matrix, type Multiply, zeros } from './matrix.js';
import type { Random } from './random.js';
import { whitening } from './whitening.js';

const ROUNDS = 4;
const RIDGE = 1e-4;

/**
 * Centred rows in the `width` directions along which they vary most, with the same spread along each.
 * Randomised subspace iteration (Halko, Martinsson and Tropp 2011).
 */
export async function whitenedComponents(
  data: Matrix,
  width: number,
  multiply: Multiply,
  random: Random,
): Promise<Matrix> {
  const orthonormal = async (matrix: Matrix) =>
    multiply(matrix, await whitening(await multiply(matrix, matrix, 'a'), RIDGE, multiply));
  let points = zeros(data.rows, width);
  points.values = points.values.map(() => random(2) - 0.5);
  for (let round = 0; round < ROUNDS; round++) {
    points = await orthonormal(await multiply(data, await orthonormal(await multiply(data, points, 'a'))));
  }
  return points;
}
