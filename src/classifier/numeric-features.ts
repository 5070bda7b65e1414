import { numberIn, type OtherColumns } from '../formats/column-number.js';
import { type Matrix, rowOf, zeros } from '../stats/matrix.js';
import { type Decider, type Decisions, decide } from './decider.js';

/** A numeric column, cut into bins. A value belongs to the first bin whose edge it does not pass. */
export interface NumericColumn {
  name: string;
  edges: number[];
  /** For each bin and class, the log of how much likelier the bin is in that class than overall. */
  logits: Matrix;
}

/** A second stage, which revises what the text alone says. */
export interface NumericFeatures {
  columns: NumericColumn[];
  decider: Decider;
  /** Undoes any later tempering of the first stage, whose scores this one was fitted to. */
  textScale: number;
}

export const NO_BIN = -1;

export function binsOf(
  { name, edges }: Omit<NumericColumn, 'logits'>,
  rows: readonly OtherColumns[],
): Int32Array {
  return Int32Array.from(rows, (row) => {
    const value = numberIn(row, name);
    return value === undefined ? NO_BIN : edges.filter((edge) => edge < value).length;
  });
}

/**
 * Three sets of logits for a column: what its bin says of the class, and the text's logits weighted towards
 * its high and its low end. The last two let a low transcription confidence mean "trust the words less".
 */
export function numericLogits(scores: Matrix, bins: Int32Array, table: Matrix, textScale = 1): Matrix[] {
  const [own, high, low] = [0, 1, 2].map(() => zeros(scores.rows, scores.columns));
  bins.forEach((bin, row) => {
    if (bin !== NO_BIN) rowOf(own, row).set(rowOf(table, bin));
    const height = bin === NO_BIN ? 0.5 : (bin + 0.5) / table.rows;
    for (let at = row * scores.columns; at < (row + 1) * scores.columns; at++) {
      const logit = textScale * Math.log(scores.values[at] + 1e-9);
      [high.values[at], low.values[at]] = [height * logit, (1 - height) * logit];
    }
  });
  return [own, high, low];
}

/** Revises decisions in place. A row with none of the numbers keeps what its text says. */
export function reviseByNumbers(
  features: NumericFeatures,
  decisions: Decisions,
  rows: readonly OtherColumns[],
): void {
  const bins = features.columns.map((column) => binsOf(column, rows));
  const logits = features.columns.flatMap((column, at) =>
    numericLogits(decisions.scores, bins[at], column.logits, features.textScale),
  );
  const revised = decide(features.decider, logits);
  for (let row = 0; row < rows.length; row++) {
    if (bins.every((own) => own[row] === NO_BIN)) continue;
    rowOf(decisions.scores, row).set(rowOf(revised.scores, row));
    decisions.predicted[row] = revised.predicted[row];
  }
}
