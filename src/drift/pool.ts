import type { TextRow } from '../base/text-row.js';
import type { Matrix } from '../stats/matrix.js';
import { normaliseRows, rowOf, sharedZeros } from '../stats/matrix.js';
import { indices, type Random, shuffle } from '../stats/random.js';
import { asSparse, type Sparse, sideBySide } from '../stats/sparse.js';
import { keepTerms, type TermTable, termTable, weighByRarity } from './terms.js';

/** A random sample of one side of a comparison. */
export interface Side {
  rows: readonly TextRow[];
  /** One row each, from an encoder. */
  vectors?: Matrix;
}

/** Both sides' rows, shuffled together and described without regard to side, as a permutation test needs. */
export interface Pool {
  rows: TextRow[];
  isCurrent: Uint8Array;
  /** How many rows are current. */
  current: number;
  terms: TermTable;
  /** Rows of length 1 in which near means alike: the encoder's vectors, or else weighted words. */
  space: Sparse;
  /** Words and vectors together. */
  features: Sparse;
  /** The encoder's vectors, centred and of length 1. */
  vectors?: Matrix;
}

// A term in fewer texts than this can say nothing about the sides.
const FEWEST_TEXTS = 4;

export function pool(reference: Side, current: Side, random: Random): Pool {
  const split = reference.rows.length;
  const order = Array.from(shuffle(indices(split + current.rows.length), random));
  const rows = order.map((at) => (at < split ? reference.rows[at] : current.rows[at - split]));
  const terms = keepTerms(termTable(rows.map(({ text }) => text)), (_, texts) => texts >= FEWEST_TEXTS);
  const words = weighByRarity(keepTerms(terms, (term) => !terms.isPair[term]));
  const [old, fresh] = [reference.vectors, current.vectors];
  const vectors =
    old && fresh && centred(order.map((at) => (at < split ? rowOf(old, at) : rowOf(fresh, at - split))));
  const space = vectors ? asSparse(vectors) : words;
  return {
    rows,
    isCurrent: Uint8Array.from(order, (at) => Number(at >= split)),
    current: current.rows.length,
    terms,
    space,
    features: vectors ? sideBySide(words, space) : words,
    vectors,
  };
}

/** Encoders put all texts in a narrow cone; from its middle, directions tell them apart. */
function centred(vectors: readonly Float32Array[]): Matrix {
  const matrix = sharedZeros(vectors.length, vectors[0].length);
  const middle = new Float64Array(matrix.columns);
  for (const vector of vectors)
    for (let k = 0; k < middle.length; k++) middle[k] += vector[k] / vectors.length;
  vectors.forEach((vector, row) => {
    rowOf(matrix, row).set(vector.map((value, k) => value - middle[k]));
  });
  return normaliseRows(matrix);
}
