import type { TasteItem } from '../base/taste-event.js';
import { countingOrder } from '../stats/counting-order.js';
import { combine } from '../stats/hash.js';
import { IntList } from '../stats/int-list.js';
import { type Matrix, zeros } from '../stats/matrix.js';
import { columnCounts, type Sparse } from '../stats/sparse.js';
import { addTo, refine } from '../stats/subspace.js';
import { STOP_WORDS } from '../text/topic-words.js';

export const TEXT_WIDTH = 24;
const [ROUNDS, MOST_CHARACTERS] = [4, 1000];
// Scripts without spaces count by the character.
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]{3,}/gu;

/** The TF-IDF of the words that items share, by item and by word. */
export interface Wording {
  byItem: Sparse;
  byWord: Sparse;
}

/** A start for subspace iteration that depends on nothing but the shape. */
export function arbitraryBasis(rows: number, columns: number): Matrix {
  const basis = zeros(rows, columns);
  for (let at = 0; at < basis.values.length; at++) basis.values[at] = combine(at, 1) / 2 ** 31;
  return basis;
}

/** Latent semantic analysis (Deerwester et al. 1990) of genres and words, which count alike. */
export function describeItems(
  items: readonly TasteItem[],
  genres: readonly number[][],
): { vectors: Matrix; wording: Wording } {
  const words = tfIdf(items, ({ title = '', text = '' }) =>
    (`${title} ${text.slice(0, MOST_CHARACTERS)}`.toLowerCase().match(WORD) ?? []).filter(
      (word) => !STOP_WORDS.has(word),
    ),
  );
  const kinds = tfIdf(genres, (own) => own);
  const [columns, values] = [new Int32Array(4 * MOST_CHARACTERS), new Float32Array(4 * MOST_CHARACTERS)];
  const termsOf = (item: number) => {
    let count = 0;
    for (const part of [kinds, words])
      for (let at = part.starts[item]; at < part.starts[item + 1] && count < columns.length; at++, count++) {
        columns[count] = part.members[at] + (part === words ? kinds.columns : 0);
        values[count] = part.values[at];
      }
    return count;
  };
  let basis = arbitraryBasis(kinds.columns + words.columns, TEXT_WIDTH);
  for (let round = 0; round < ROUNDS; round++)
    basis = refine(basis, (visit) => {
      for (let item = 0; item < items.length; item++) visit(columns, values, termsOf(item));
    }).basis;
  const vectors = zeros(items.length, TEXT_WIDTH);
  for (let item = 0; item < items.length; item++)
    for (let at = termsOf(item) - 1; at >= 0; at--)
      addTo(
        vectors.values,
        item * TEXT_WIDTH,
        basis.values,
        columns[at] * TEXT_WIDTH,
        values[at],
        TEXT_WIDTH,
      );
  return { vectors, wording: { byItem: words, byWord: transposed(words) } };
}

/** Rows of length 1. A term that only one row has, or that every row has, tells nothing and is left out. */
function tfIdf<Row, Term>(rows: readonly Row[], termsOf: (row: Row) => readonly Term[]): Sparse {
  const numbers = new Map<Term, number>();
  const all = new IntList();
  const ends = Int32Array.from([0, ...rows.keys()], (row, at) => {
    for (const term of at === 0 ? [] : new Set(termsOf(rows[row]))) {
      if (!numbers.has(term)) numbers.set(term, numbers.size);
      all.push(numbers.get(term) as number);
    }
    return all.length;
  });
  const counts = columnCounts({ rows: rows.length, columns: numbers.size, starts: ends, members: all.items });
  let columns = 0;
  const columnOf = counts.map((count) => (count > 1 && count < rows.length ? columns++ : -1));
  const [members, values] = [new Int32Array(all.length), new Float32Array(all.length)];
  const starts = new Int32Array(rows.length + 1);
  for (let row = 0, kept = 0; row < rows.length; starts[++row] = kept) {
    let squares = 0;
    for (const term of all.items.subarray(ends[row], ends[row + 1])) {
      if (columnOf[term] < 0) continue;
      members[kept] = columnOf[term];
      values[kept] = Math.log(rows.length / counts[term]);
      squares += values[kept++] ** 2;
    }
    for (let at = starts[row]; at < kept; at++) values[at] /= Math.sqrt(squares);
  }
  const size = starts[rows.length];
  return {
    rows: rows.length,
    columns,
    starts,
    members: members.slice(0, size),
    values: values.slice(0, size),
  };
}

function transposed({ rows, columns, starts, members, values }: Sparse): Sparse {
  const rowAt = new Int32Array(members.length);
  for (let row = 0; row < rows; row++) rowAt.fill(row, starts[row], starts[row + 1]);
  const byColumn = countingOrder(members, columns);
  return {
    rows: columns,
    columns: rows,
    starts: byColumn.starts,
    members: byColumn.order.map((at) => rowAt[at]),
    values: Float32Array.from(byColumn.order, (at) => values[at]),
  };
}
