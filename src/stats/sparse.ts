import type { Matrix } from './matrix.js';

/** Which columns each row has: those of row `r` are `members` from `starts[r]` up to `starts[r + 1]`. */
export interface Membership {
  rows: number;
  columns: number;
  starts: Int32Array;
  members: Int32Array;
}

/** A matrix that is mostly zeros, with a value for each member. */
export interface Sparse extends Membership {
  values: Float32Array;
}

/** How many rows have each column, of all rows or of those marked in `chosen`. */
export function columnCounts(
  { rows, columns, starts, members }: Membership,
  chosen?: Uint8Array,
): Int32Array {
  const counts = new Int32Array(columns);
  for (let row = 0; row < rows; row++) {
    if (chosen?.[row] !== 0) for (let at = starts[row]; at < starts[row + 1]; at++) counts[members[at]]++;
  }
  return counts;
}

/** The table in which each column lists the rows given for it. */
export function fromColumns(rows: number, columns: readonly ArrayLike<number>[]): Membership {
  const starts = new Int32Array(rows + 1);
  for (const column of columns) for (let i = 0; i < column.length; i++) starts[column[i] + 1]++;
  for (let row = 0; row < rows; row++) starts[row + 1] += starts[row];
  const next = starts.slice();
  const members = new Int32Array(starts[rows]);
  columns.forEach((column, index) => {
    for (let i = 0; i < column.length; i++) members[next[column[i]]++] = index;
  });
  return { rows, columns: columns.length, starts, members };
}

export function asSparse({ rows, columns, values }: Matrix): Sparse {
  const starts = new Int32Array(rows + 1).map((_, row) => row * columns);
  return {
    rows,
    columns,
    starts,
    members: new Int32Array(values.length).map((_, at) => at % columns),
    values,
  };
}

/** The columns of both, scaled so that rows of length 1 still have length 1. */
export function sideBySide(left: Sparse, right: Sparse): Sparse {
  const starts = left.starts.map((start, row) => start + right.starts[row]);
  const members = new Int32Array(starts[left.rows]);
  const values = new Float32Array(members.length);
  for (let row = 0, to = 0; row < left.rows; row++) {
    for (const [part, offset] of [
      [left, 0],
      [right, left.columns],
    ] as const) {
      for (let at = part.starts[row]; at < part.starts[row + 1]; at++, to++) {
        members[to] = part.members[at] + offset;
        values[to] = part.values[at] * Math.SQRT1_2;
      }
    }
  }
  return { rows: left.rows, columns: left.columns + right.columns, starts, members, values };
}

/** The dot product of one row with a dense vector. */
export function dotRow({ starts, members, values }: Sparse, row: number, vector: Float32Array): number {
  const end = starts[row + 1];
  let sum = 0;
  for (let at = starts[row]; at < end; at++) sum += values[at] * vector[members[at]];
  return sum;
}

/** Adds `amount` times one row to a dense vector. */
export function addRow(
  { starts, members, values }: Sparse,
  row: number,
  amount: number,
  vector: Float32Array,
): void {
  const end = starts[row + 1];
  for (let at = starts[row]; at < end; at++) vector[members[at]] += amount * values[at];
}
