import { InputError } from '../../base/errors.js';
import { printable } from '../../base/shown.js';
import type { Classifier } from '../../classifier/classifier.js';
import { startModel } from '../../classifier/model.js';
import { modelFromBytes, modelToBytes } from '../../classifier/model-file.js';
import { trainModel } from '../../classifier/train-model.js';
import type { Encoder } from '../../encoder/encoder.js';
import { rowOf } from '../../stats/matrix.js';
import { remembered } from '../../store/snapshots.js';
import { countTexts } from '../../store/texts.js';
import { type Forecaster, prepareForecaster } from '../watch/forecast.js';
import { honestAccuracyIfMemorised } from '../watch/memorised-log.js';
import { remembering, type Watched } from '../watch/watched.js';
import type { Task } from './task.js';
import { examplesOf, type Text } from './texts.js';
import type { VersionClassifier } from './version-classifier.js';

const MOST_EXAMPLES = 4000;
// The witness learns again when the training set has grown by this factor.
const GROWTH = 1.2;

export interface LiveWatch extends Watched {
  classifier: VersionClassifier;
  forecast: Forecaster;
  /** Whether the predictions that came with the history look made with sight of its labels. */
  memorised: boolean;
}

/** The live model, with what it takes to judge it without labels. */
export async function watchLive(task: Task, classifier: VersionClassifier): Promise<LiveWatch> {
  const encoder = await monitoringEncoder(task);
  const model = await classifier.model();
  // A witness made like the model would make the same mistakes.
  const rival = !model || (encoder && !model.encoder) ? await witness(task, encoder) : undefined;
  const watched = { classifier, rival, encoder, onProgress: task.onProgress };
  const roles = model ? (['train'] as const) : (['train', 'audit'] as const);
  const examples = await examplesOf(
    task,
    { roles, predictedBy: classifier.isLogged ? task.live : undefined },
    MOST_EXAMPLES,
  );
  const history = examples.filter(({ stored }) => stored.origin === 'history' && stored.role === 'train');
  const memorised =
    !model && history.length > 0 && (await honestAccuracyIfMemorised(watched, history)) !== undefined;
  const isHistory = new Set(memorised ? history : []);
  return {
    ...watched,
    memorised,
    forecast: await prepareForecaster(
      watched,
      examples.filter((text) => !isHistory.has(text)),
    ),
  };
}

/** For each text, the best guess at the chance of each class. */
export async function classChances(
  watch: LiveWatch,
  texts: readonly Text[],
): Promise<(Float32Array | undefined)[]> {
  const { classifier, rival, onProgress } = watch;
  const answers = await classifier.answer(texts, onProgress);
  if (!rival) return answers.map((answer) => answer?.scores);
  const forecast = await watch.forecast(texts);
  const blended = new Map(forecast?.rows.map((row, at) => [row, rowOf(forecast.scores, at)]));
  const columns = classifier.classes.names.map((name) => rival.classes.find(name));
  return (await rival.answer(texts, onProgress)).map(
    (opinion, at) =>
      blended.get(texts[at]) ?? Float32Array.from(columns, (column) => opinion?.scores?.[column] ?? 0),
  );
}

/** Pinned when the task was made, so that this month's vectors compare with last year's. */
export async function monitoringEncoder({
  stored: { monitor },
  workspace,
  onProgress,
}: Task): Promise<Encoder | undefined> {
  if (!monitor) return undefined;
  const encoder = await workspace.encoder(monitor.source, { onProgress });
  if (encoder.fingerprint === monitor.fingerprint) return encoder;
  throw new InputError(
    'bad-encoder',
    `The encoder at ${printable(monitor.source)} is not the one that this task is monitored with.`,
    'Put that one back.',
  );
}

async function witness(task: Task, encoder?: Encoder): Promise<Classifier | undefined> {
  const {
    stored: { seed },
    classes,
    onProgress,
  } = task;
  const { texts } = await countTexts(task, { roles: ['train'], labelled: true });
  const basis = JSON.stringify([Math.floor(Math.log(texts) / Math.log(GROWTH)), classes.names]);
  const { file } = await remembered(task, 'witness', basis, async () => {
    const examples = await examplesOf(task, { roles: ['train'] }, MOST_EXAMPLES);
    try {
      const data = await trainModel(examples, { encoder, scoreOnLatest: false, seed, onProgress });
      return { file: Buffer.from(modelToBytes(data)).toString('base64') };
    } catch (error) {
      if (error instanceof InputError && ['too-little-data', 'over-limit'].includes(error.code))
        return { file: null };
      throw error;
    }
  });
  if (!file) return undefined;
  const model = await startModel(
    modelFromBytes(Buffer.from(file, 'base64')),
    { onProgress },
    task.workspace.encoder,
  );
  return remembering(model.asClassifier());
}
