import { InputError } from '../base/errors.js';
import { shown } from '../base/shown.js';
import type { TextRow } from '../base/text-row.js';
import { isMissing } from '../formats/cells.js';
import { cellOf, numberIn } from '../formats/column-number.js';
import { type Matrix, rowOf, zeros } from '../stats/matrix.js';
import { quantile } from '../stats/vector.js';
import type { Decisions } from './decider.js';
import type { Lesson } from './expert.js';
import { crossFitDecider } from './fit-decider.js';
import { binsOf, NO_BIN, type NumericFeatures, numericLogits } from './numeric-features.js';
import { rowsOf } from './splits.js';

const BINS = 10;
const FEWEST_VALUES = 20;
// Each class starts with this many rows, spread over the bins as all rows are.
const PRIOR_ROWS = 10;

/** Each column's bins. Refuses a column that is absent or not numeric, so call it before any long work. */
export function cutColumns(rows: readonly TextRow[], names: readonly string[]) {
  return names.map((name) => {
    const stray = rows.find((row) => numberIn(row, name) === undefined && !isMissing(cellOf(row, name)));
    if (stray)
      throw new InputError(
        'bad-value',
        `The feature ${shown(name)} is ${shown(cellOf(stray, name))} for the text ${shown(stray.id)}, which is not a number.`,
        'Correct it, or leave the column out of --feature-columns.',
      );
    const values = rows.flatMap((row) => numberIn(row, name) ?? []);
    if (values.length < FEWEST_VALUES)
      throw new InputError(
        'missing-column',
        `Only ${values.length} labelled texts have a number in the column ${shown(name)}, and a feature needs ${FEWEST_VALUES}.`,
        'Check the spelling after --feature-columns.',
      );
    const distinct = [...new Set(values)].sort((a, b) => a - b);
    const deciles = () => Array.from({ length: BINS - 1 }, (_, step) => quantile(values, (step + 1) / BINS));
    return { name, edges: distinct.length <= BINS ? distinct.slice(0, -1) : [...new Set(deciles())] };
  });
}

/** Fits the second stage on the first's held-out decisions, and is scored out of fold in its turn. */
export async function fitNumericFeatures(
  cut: ReturnType<typeof cutColumns>,
  rows: readonly TextRow[],
  text: { outOfFold: Decisions; latest?: Decisions },
  lesson: Lesson,
) {
  const { folds, latest } = lesson.splits;
  const fitted = cut.map((column) => {
    const bins = binsOf(column, rows);
    const tableWithout = (leftOut?: Uint8Array) =>
      likelihoods(bins, column.edges.length + 1, lesson, leftOut);
    const logits = tableWithout();
    const outOfFold = numericLogits(text.outOfFold.scores, bins, logits);
    for (const fold of folds) {
      const table = tableWithout(fold);
      for (const row of rowsOf(fold))
        if (bins[row] !== NO_BIN) rowOf(outOfFold[0], row).set(rowOf(table, bins[row]));
    }
    const later = text.latest ? numericLogits(text.latest.scores, bins, tableWithout(latest)) : outOfFold;
    const experts = outOfFold.map((own, at) => ({ weights: null, outOfFold: own, latest: later[at] }));
    return { column: { ...column, logits }, experts };
  });
  const { decider, ...decisions } = await crossFitDecider(
    fitted.flatMap(({ experts }) => experts),
    lesson,
  );
  const numbers: NumericFeatures = { columns: fitted.map(({ column }) => column), decider, textScale: 1 };
  return { numbers, ...decisions };
}

function likelihoods(
  bins: Int32Array,
  size: number,
  { labels, classes }: Lesson,
  leftOut?: Uint8Array,
): Matrix {
  const table = zeros(size, classes);
  const [ofBin, ofClass] = [new Float64Array(size).fill(1), new Float64Array(classes)];
  let total = size;
  bins.forEach((bin, row) => {
    if (bin === NO_BIN || leftOut?.[row]) return;
    table.values[bin * classes + labels[row]]++;
    ofBin[bin]++;
    ofClass[labels[row]]++;
    total++;
  });
  table.values = table.values.map((rows, cell) => {
    const share = ofBin[Math.floor(cell / classes)] / total;
    return Math.log((rows + PRIOR_ROWS * share) / (ofClass[cell % classes] + PRIOR_ROWS) / share);
  });
  return table;
}
