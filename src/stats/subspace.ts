import { type Matrix, zeros } from './matrix.js';

/** Calls `visit` with the columns and the values of each row of a sparse matrix. */
export type EachRow = (visit: (columns: Int32Array, values: Float32Array, count: number) => void) => void;

/**
 * One round of subspace iteration: `basis`, with a row for each column of the matrix, moves towards the top
 * right singular vectors. Starting from the last answer, one round keeps up with a matrix that grows.
 */
export function refine(basis: Matrix, eachRow: EachRow): { basis: Matrix; singular: Float64Array } {
  const { columns: width, values: from } = basis;
  const next = zeros(basis.rows, width);
  const to = next.values;
  const point = new Float32Array(width);
  eachRow((columns, values, count) => {
    point.fill(0);
    for (let at = 0; at < count; at++) addTo(point, 0, from, columns[at] * width, values[at], width);
    for (let at = 0; at < count; at++) addTo(to, columns[at] * width, point, 0, values[at], width);
  });
  return { basis: next, singular: orthonormalise(next).map(Math.sqrt) };
}

/** Adds `amount` times a stretch of `from` to a stretch of `to`. The length is a multiple of 4. */
export function addTo(
  to: Float32Array,
  toStart: number,
  from: Float32Array,
  fromStart: number,
  amount: number,
  length: number,
): void {
  for (let k = 0; k < length; k += 4) {
    to[toStart + k] += amount * from[fromStart + k];
    to[toStart + k + 1] += amount * from[fromStart + k + 1];
    to[toStart + k + 2] += amount * from[fromStart + k + 2];
    to[toStart + k + 3] += amount * from[fromStart + k + 3];
  }
}

/** The dot product of two stretches. The length is a multiple of 4. */
export function dotAt(
  a: Float32Array,
  aStart: number,
  b: Float32Array,
  bStart: number,
  length: number,
): number {
  let first = 0;
  let second = 0;
  for (let k = 0; k < length; k += 4) {
    first += a[aStart + k] * b[bStart + k] + a[aStart + k + 1] * b[bStart + k + 1];
    second += a[aStart + k + 2] * b[bStart + k + 2] + a[aStart + k + 3] * b[bStart + k + 3];
  }
  return first + second;
}

/** Gram-Schmidt on the columns, in place. Returns their lengths; one that adds no direction becomes 0. */
function orthonormalise({ rows, columns, values }: Matrix): Float64Array {
  const height = Math.ceil(rows / 4) * 4;
  const turned = new Float32Array(height * columns);
  for (let row = 0; row < rows; row++)
    for (let k = 0; k < columns; k++) turned[k * height + row] = values[row * columns + k];
  const lengths = new Float64Array(columns);
  const lengthOf = (start: number) => Math.sqrt(dotAt(turned, start, turned, start, height));
  for (let k = 0, start = 0; k < columns; k++, start += height) {
    const before = lengthOf(start);
    for (let other = 0; other < start; other += height)
      addTo(turned, start, turned, other, -dotAt(turned, start, turned, other, height), height);
    const length = lengthOf(start);
    lengths[k] = length > 1e-4 * before ? length : 0;
    const scale = lengths[k] && 1 / length;
    for (let row = 0; row < rows; row++) {
      turned[start + row] *= scale;
      values[row * columns + k] = turned[start + row];
    }
  }
  return lengths;
}
