import { InputError } from '../../base/errors.js';
import type { OnProgress } from '../../base/progress.js';
import type { LabelledRow } from '../../classifier/examples.js';
import { Model } from '../../classifier/model.js';
import { MOST_ENCODED, trainModel } from '../../classifier/train-model.js';
import type { Encoder } from '../../encoder/encoder.js';
import { inRandomOrder } from '../../labelling/random-order.js';
import { findConflicts, mostDoubted, rankSuspects, type WrongLabels } from '../../labelling/suspects.js';
import { rowOf } from '../../stats/matrix.js';
import { ClassList } from '../../text/class-list.js';

export interface Search {
  top: number;
  seed: number;
  encoder?: Encoder;
  onProgress?: OnProgress;
}

/** Each row's scores for `classes`, from a model that did not see it: out of fold, or `leftOut` altogether. */
async function unseenScores(
  rows: readonly LabelledRow[],
  classes: ClassList,
  leftOut: ReadonlySet<LabelledRow>,
  settings: Omit<Search, 'top'>,
): Promise<Float32Array[]> {
  const [kept, others] = [
    inRandomOrder(
      rows.filter((row) => !leftOut.has(row)),
      settings.seed,
    ),
    [...leftOut],
  ];
  const data = await trainModel(kept, {
    ...settings,
    encodedRows: MOST_ENCODED,
    metric: 'accuracy',
    scoreOnLatest: false,
  });
  const scored = await new Model(data, settings.encoder).score(others, settings.onProgress);
  const scores = new Map([
    ...kept.map((row, at) => [row, rowOf(data.memory.scores, at)] as const),
    ...others.map((row, at) => [row, (scored[at].heldOut ?? scored[at]).scores] as const),
  ]);
  const own = ClassList.of(data.classes);
  const places = classes.names.map((name) => own.find(name));
  return rows.map((row) => Float32Array.from(places, (place) => scores.get(row)?.[place] ?? 0));
}

/** Wrong labels blur the first model, so a second learns without those that it doubts, and both are heard. */
async function judge(
  rows: readonly LabelledRow[],
  labels: readonly number[],
  classes: ClassList,
  settings: Omit<Search, 'top'>,
) {
  const first = await unseenScores(rows, classes, new Set(), settings);
  const doubted = new Set(mostDoubted(labels, first).map((at) => rows[at]));
  const second = await unseenScores(rows, classes, doubted, { ...settings, seed: settings.seed + 1 }).catch(
    (error: unknown) => {
      if (error instanceof InputError && error.code === 'too-little-data') return first;
      throw error;
    },
  );
  return first.map((scores, row) => scores.map((score, index) => Math.sqrt(score * second[row][index])));
}

export async function findWrongLabels(
  given: readonly LabelledRow[],
  { top, ...settings }: Search,
): Promise<WrongLabels> {
  const rows = inRandomOrder(given, settings.seed);
  const classes = ClassList.of(rows.map(({ label }) => label));
  const labels = rows.map(({ label }) => classes.find(label));
  const scores = top > 0 ? await judge(rows, labels, classes, settings) : [];
  return { ...rankSuspects(rows, labels, scores, classes.names, top), ...findConflicts(rows, labels) };
}
