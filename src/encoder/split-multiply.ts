import { type Matrix, type Multiply, zeros } from '../stats/matrix.js';

/**
 * Shares a product between two workers, by the rows of `a`.
 * It is always two halves, so that sums round the same way on a machine of any size.
 */
export function splitMultiply(multiply: Multiply): Multiply {
  return async (a, b, transpose) => {
    const [rows, inner] = transpose === 'a' ? [a.columns, a.rows] : [a.rows, a.columns];
    const [innerOfB, columns] = transpose === 'b' ? [b.columns, b.rows] : [b.rows, b.columns];
    if (inner !== innerOfB) {
      throw new RangeError(`Can't multiply ${rows} x ${inner} by ${innerOfB} x ${columns}.`);
    }
    const product = zeros(rows, columns);
    if (inner === 0 || product.values.length === 0) return product;

    const middle = a.rows >> 1;
    const halves = [
      [0, middle],
      [middle, a.rows],
    ].filter(([from, to]) => from < to);
    await Promise.all(
      halves.map(async ([from, to]) => {
        const right = transpose === 'a' ? rowsOf(b, from, to) : rowsOf(b, 0, b.rows);
        const { values } = await multiply(rowsOf(a, from, to), right, transpose);
        if (transpose !== 'a') product.values.set(values, from * columns);
        else for (let i = 0; i < values.length; i++) product.values[i] += values[i];
      }),
    );
    return product;
  };
}

/** Posting a view of unshared memory would send the whole buffer behind it, so that is cut out first. */
function rowsOf({ columns, values }: Matrix, from: number, to: number): Matrix {
  const view = values.subarray(from * columns, to * columns);
  const sendable = view.buffer instanceof SharedArrayBuffer || view.byteLength === view.buffer.byteLength;
  return { rows: to - from, columns, values: sendable ? view : view.slice() };
}
