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

/** Scales each row to length 1, in place. A row of zeros stays so. */
export function normaliseRows(matrix: Matrix): Matrix {
  for (let row = 0; row < matrix.rows; row++) {
    const values = rowOf(matrix, row);
    const length = Math.sqrt(values.reduce((squares, value) => squares + value * value, 0));
    if (length > 0) for (let k = 0; k < values.length; k++) values[k] /= length;
  }
  return matrix;
}

/** A copy of some rows. */
export function pickRows(matrix: Matrix, rows: ArrayLike<number>): Matrix {
  const picked = zeros(rows.length, matrix.columns);
  for (let i = 0; i < rows.length; i++) picked.values.set(rowOf(matrix, rows[i]), i * matrix.columns);
  return picked;
}

/** A copy of the columns from `first` up to `end`. */
export function pickColumns(matrix: Matrix, first: number, end = matrix.columns): Matrix {
  const picked = zeros(matrix.rows, end - first);
  for (let row = 0; row < matrix.rows; row++) rowOf(picked, row).set(rowOf(matrix, row).subarray(first, end));
  return picked;
}

/** A view of the rows from `first` up to `end`, not a copy. */
export function rowRange({ columns, values }: Matrix, first: number, end: number): Matrix {
  return { rows: end - first, columns, values: values.subarray(first * columns, end * columns) };
}
