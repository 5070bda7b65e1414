import { type Matrix, type Multiply, pickColumns, rowOf, rowRange, zeros } from './matrix.js';

const SMALL = 64;

/**
 * The inverse of the transposed Cholesky factor of a kernel matrix. Similarities times it are features
 * whose dot products give the kernel back (Williams and Seeger 2001). `ridge` absorbs repeated rows.
 * Working by halves puts nearly all the arithmetic into matrix products.
 */
export async function whitening(kernel: Matrix, ridge: number, multiply: Multiply): Promise<Matrix> {
  const size = kernel.rows;
  if (size <= SMALL) return smallWhitening(kernel, ridge);
  const half = size >> 1;
  const [upper, lower] = [rowRange(kernel, 0, half), rowRange(kernel, half, size)];
  const first = await whitening(pickColumns(upper, 0, half), ridge, multiply);
  const shared = await multiply(first, pickColumns(upper, half), 'a');
  const explained = await multiply(shared, shared, 'a');
  const rest = pickColumns(lower, half);
  for (let at = 0; at < rest.values.length; at++) rest.values[at] -= explained.values[at];
  const second = await whitening(rest, ridge, multiply);
  const corner = await multiply(await multiply(first, shared), second);

  const whole = zeros(size, size);
  for (let row = 0; row < half; row++) {
    rowOf(whole, row).set(rowOf(first, row));
    rowOf(whole, row).set(
      rowOf(corner, row).map((value) => -value),
      half,
    );
  }
  for (let row = half; row < size; row++) rowOf(whole, row).set(rowOf(second, row - half), half);
  return whole;
}

/** Symmetric elimination, with the same column operations applied to the identity. */
function smallWhitening({ rows: size, values }: Matrix, ridge: number): Matrix {
  const left = Float64Array.from(values);
  const result = zeros(size, size);
  for (let pivot = 0; pivot < size; pivot++) {
    const diagonal = Math.max(0, left[pivot * size + pivot]) + ridge;
    result.values[pivot * size + pivot] = 1;
    for (let column = pivot + 1; column < size; column++) {
      const ratio = left[pivot * size + column] / diagonal;
      for (let row = pivot + 1; row <= column; row++)
        left[row * size + column] -= ratio * left[pivot * size + row];
      for (let row = 0; row <= pivot; row++)
        result.values[row * size + column] -= ratio * result.values[row * size + pivot];
    }
    for (let row = 0; row <= pivot; row++) result.values[row * size + pivot] /= Math.sqrt(diagonal);
  }
  return result;
}
