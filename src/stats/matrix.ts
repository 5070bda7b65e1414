/** Dense numbers, row after row. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float32Array;
}

/** `a` times `b`, either of which may be transposed first. */
export type Multiply = (a: Matrix, b: Matrix, transpose?: 'a' | 'b') => Promise<Matrix>;

export function zeros(rows: number, columns: number): Matrix {
  return { rows, columns, values: new Float32Array(rows * columns) };
}

/** Zeros in shared memory, which a worker reads without a copy. */
export function sharedZeros(rows: number, columns: number): Matrix {
  return { rows, columns, values: new Float32Array(new SharedArrayBuffer(rows * columns * 4)) };
}

/** A view of one row, not a copy. */
export function rowOf(matrix: Matrix, row: number): Float32Array {
  return matrix.values.subarray(row * matrix.columns, (row + 1) * matrix.columns);
}
