import type { OnProgress } from '../../base/progress.js';
import type { LabelledRow } from '../../classifier/examples.js';
import { MOST_ENCODED, trainModel } from '../../classifier/train-model.js';
import type { Encoder } from '../../encoder/encoder.js';
import { inRandomOrder } from '../../labelling/random-order.js';
import { findConflicts, rankSuspects, type WrongLabels } from '../../labelling/suspects.js';
import { rowOf } from '../../stats/matrix.js';
import { ClassList } from '../../text/class-list.js';

export interface Search {
  top: number;
  seed: number;
  encoder?: Encoder;
  onProgress?: OnProgress;
}

/** Trains a model out of fold, with near-duplicates on one side, and asks it about every label. */
export async function findWrongLabels(
  given: readonly LabelledRow[],
  { top, ...settings }: Search,
): Promise<WrongLabels> {
  const rows = inRandomOrder(given, settings.seed);
  const model =
    top > 0
      ? await trainModel(rows, {
          ...settings,
          encodedRows: MOST_ENCODED,
          metric: 'accuracy',
          scoreOnLatest: false,
        })
      : undefined;
  const classes = ClassList.of(model?.classes ?? rows.map(({ label }) => label));
  const labels = rows.map(({ label }) => classes.find(label));
  const answers = rows.map(
    (_, at) => model && { predicted: model.memory.predicted[at], scores: rowOf(model.memory.scores, at) },
  );
  return { ...rankSuspects(rows, labels, answers, classes.names, top), ...findConflicts(rows, labels) };
}
