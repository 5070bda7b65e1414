import { InputError } from '../base/errors.js';
import type { OnProgress } from '../base/progress.js';
import { shownList } from '../base/shown.js';
import type { Encoder } from '../encoder/encoder.js';
import { measureCalibration } from '../evaluation/calibration.js';
import { Confusion } from '../evaluation/confusion.js';
import { figuresOf } from '../evaluation/figures.js';
import { type Matrix, rowRange } from '../stats/matrix.js';
import { indices } from '../stats/random.js';
import { tally } from '../stats/vector.js';
import { type ClassList, displayOrder, naturalOrder } from '../text/class-list.js';
import { Tokens } from '../text/tokens.js';
import type { Decisions } from './decider.js';
import { type LabelledRow, numberExamples } from './examples.js';
import type { Expert, Lesson, Metric } from './expert.js';
import { cosineBar, coverageBar } from './familiarity.js';
import { crossFitDecider } from './fit-decider.js';
import type { ModelData } from './model-data.js';
import { fitNgramExpert } from './ngram-expert.js';
import { dealFolds, latestRows, rowsOf } from './splits.js';
import { ENOUGH_EXAMPLES } from './training-summary.js';
import { fitVectorExperts } from './vector-experts.js';
import { fitVectorSpace, VectorViews } from './vector-views.js';
import { learnVocabulary } from './vocabulary.js';

export interface TrainingSettings {
  encoder?: Encoder;
  /** How many of the first rows are encoded; all by default. The n-grams learn from every row. */
  encodedRows?: number;
  metric?: Metric;
  /** The classes from lowest to highest. Numbers and the usual words for sentiment need none. */
  order?: readonly string[];
  /** Whether times, where rows have them, choose the rows to be scored on. */
  scoreOnLatest?: boolean;
  seed: number;
  onProgress?: OnProgress;
}

const MOST_NGRAMS = 2 ** 18;
const MOST_WEIGHTS = 2 ** 23;

/** Trains on rows in random order: every part out of fold, then their blend, then every part on all rows. */
export async function trainModel(
  rows: readonly LabelledRow[],
  settings: TrainingSettings,
): Promise<ModelData> {
  const { encoder, metric = 'macro-f1', scoreOnLatest = true, seed, onProgress } = settings;
  const { texts, labels, classes, groups, times } = numberExamples(rows);
  const order = settings.order ? checkedOrder(settings.order, classes) : naturalOrder(classes.names);
  const splits = {
    folds: dealFolds(labels, groups, classes.size),
    latest: scoreOnLatest ? latestRows(times, groups) : undefined,
  };
  const lesson: Lesson = { labels, classes: classes.size, splits, metric, seed };
  const progress = (step: string) => (done: number) => onProgress?.({ step, done, total: 1 });

  progress('Learning from words')(0);
  const { data: vocabulary, features } = learnVocabulary(
    texts,
    Math.min(MOST_NGRAMS, MOST_WEIGHTS / classes.size),
  );

  const ngrams = await fitNgramExpert(features, lesson, progress('Learning from words'));
  const plain = await crossFitDecider([ngrams], lesson);
  const encoded = encoder && (await encoder.encode(texts.slice(0, settings.encodedRows), onProgress));
  const full =
    encoded && (await addVectors(encoded, encoder, ngrams, lesson, progress('Learning from vectors')));

  const scored = rowsOf((splits.latest ?? new Uint8Array(texts.length).fill(1)).subarray(0, encoded?.rows));
  const [own, baseline] = [full ?? plain, plain].map(({ latest, outOfFold }) =>
    score(latest ?? outOfFold, labels, scored),
  );
  const sizes = tally(labels, classes.size);
  const listed = (order ?? displayOrder(classes.names)).map((name) => ({
    name,
    rows: sizes[classes.find(name)],
  }));
  const tokens = new Tokens();
  const ngramPredicted = plain.outOfFold.predicted.slice();
  // Rows that were not encoded keep what the n-grams said of them.
  if (full) {
    plain.outOfFold.scores.values.set(full.outOfFold.scores.values);
    plain.outOfFold.predicted.set(full.outOfFold.predicted);
  }
  return {
    classes: classes.names,
    summary: {
      rows: texts.length,
      classes: listed,
      ordered: order !== undefined && order.length > 2,
      needExamples: listed.filter(({ rows }) => rows < ENOUGH_EXAMPLES).map(({ name }) => name),
      encoder: encoder?.source ?? null,
      metric,
      seed,
      heldOut: {
        method: splits.latest ? 'latest' : 'folds',
        rows: scored.length,
        ...own.figures,
        calibrationError: own.calibrationError,
        ngramBaseline: baseline.figures,
      },
    },
    ngrams: {
      vocabulary,
      weights: ngrams.weights,
      decider: plain.decider,
      coverageBar: coverageBar(features.coverage),
    },
    vectors: full?.vectors,
    memory: {
      ...plain.outOfFold,
      ngramPredicted,
      keys: Float64Array.from(texts, (text) => tokens.read(text).key()),
    },
  };
}

async function addVectors(
  encoded: Matrix,
  encoder: Encoder,
  ngrams: Expert<Matrix>,
  whole: Lesson,
  onFit: (share: number) => void,
) {
  const { rows } = encoded;
  const { folds, latest } = whole.splits;
  const splits = { folds: folds.map((fold) => fold.subarray(0, rows)), latest: latest?.subarray(0, rows) };
  const lesson = { ...whole, labels: whole.labels.subarray(0, rows), splits };
  onFit(0);
  const space = fitVectorSpace(encoded, encoder.width);
  const viewer = new VectorViews(space, encoder.multiply);
  const views = await viewer.of(encoded);
  const heads = await fitVectorExperts(views, viewer, lesson, onFit);
  const words = {
    ...ngrams,
    outOfFold: rowRange(ngrams.outOfFold, 0, rows),
    latest: rowRange(ngrams.latest, 0, rows),
  };
  const { decider, ...decisions } = await crossFitDecider([words, ...heads], lesson);
  const vectors = {
    encoder: { source: encoder.source, fingerprint: encoder.fingerprint },
    space,
    heads: heads.map(({ weights }) => weights),
    decider,
    cosineBar: cosineBar(views.nearness),
  };
  return { vectors, ...decisions };
}

function score({ scores, predicted }: Decisions, labels: Int32Array, rows: Int32Array) {
  const confidence = Float32Array.from(rows, (row) => scores.values[row * scores.columns + predicted[row]]);
  const right = rows.map((row) => Number(predicted[row] === labels[row]));
  const confusion = Confusion.of(
    rows.map((row) => labels[row]),
    rows.map((row) => predicted[row]),
  );
  return {
    figures: figuresOf(confusion, 'all-rows'),
    calibrationError: measureCalibration(confidence, right).error,
  };
}

function checkedOrder(order: readonly string[], classes: ClassList): string[] {
  const found = order.map((name) => classes.find(name));
  if (found.toSorted((a, b) => a - b).join() === indices(classes.size).join())
    return found.map((at) => classes.names[at]);
  throw new InputError(
    'usage',
    `--order lists ${shownList(order)}, but the classes are ${shownList(displayOrder(classes.names))}.`,
    'List each class once, from lowest to highest.',
  );
}
