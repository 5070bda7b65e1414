import { InputError } from '../../base/errors.js';
import { count } from '../../base/words.js';
import { chooseEncoder } from '../../classifier/choose-encoder.js';
import { modelToBytes } from '../../classifier/model-file.js';
import { MOST_ENCODED, MOST_TRAINED, trainModel } from '../../classifier/train-model.js';
import { inRandomOrder } from '../../labelling/random-order.js';
import { listBatches } from '../../store/batches.js';
import { corpusOf } from '../workspace/corpus.js';
import type { Task } from '../workspace/task.js';
import { examplesOf, sampleOf, windowOf } from '../workspace/texts.js';
import type { NewVersion } from '../workspace/versions.js';

// Enough to tell which languages the traffic is in.
const LOOKED_AT = 400;

/** A built-in model of the training set. Audits in service, the regression set and anchors are never in it. */
export async function trainVersion(
  task: Task,
  given: { encoder?: string; seed?: number },
  notes: string[],
): Promise<NewVersion> {
  const { stored, settings, workspace, onProgress } = task;
  const { encoder: named = stored.encoder ?? undefined, seed = stored.seed } = given;
  const corpus = await corpusOf(task);
  if (corpus.texts.length > MOST_TRAINED)
    throw new InputError(
      'over-limit',
      `Training takes up to ${count(MOST_TRAINED, 'labelled text')}.`,
      'Start a task from the newest, or from a random sample.',
    );
  const rows = inRandomOrder(await examplesOf(task, { roles: ['train'] }, MOST_TRAINED), seed);
  // A language that has only just arrived is in the traffic long before it is a tenth of the training set.
  const window = await windowOf(task);
  const samples = window ? [rows, await sampleOf(task, window, LOOKED_AT)] : [rows];
  const encoder = await chooseEncoder(named, samples, { notes, onProgress, open: workspace.encoder });
  const data = await trainModel(rows, {
    encoder,
    encodedRows: MOST_ENCODED,
    metric: settings.metric,
    featureColumns: settings.featureColumns,
    scoreOnLatest: false,
    seed,
    onProgress,
  });
  const used = (await listBatches(task)).filter(
    ({ purpose, retired, answered }) =>
      answered > 0 && (['train', 'pilot', 'shared'].includes(purpose) || retired),
  );
  return {
    file: modelToBytes(data),
    trained: corpus.texts,
    provenance: {
      origin: 'trained',
      source: `trained on ${count(rows.length, 'text')}`,
      encoder: encoder?.source ?? null,
      features: data.summary.features,
      corpusHash: corpus.hash,
      corpusRows: rows.length,
      batches: used.map(({ number }) => number),
    },
  };
}
