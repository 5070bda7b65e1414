import type { OnProgress } from '../base/progress.js';
import type { Encoder } from '../encoder/encoder.js';
import { type Matrix, rowRange } from '../stats/matrix.js';
import { Tokens } from '../text/tokens.js';
import { type LabelledRow, numberExamples } from './examples.js';
import type { Expert, Lesson, Metric } from './expert.js';
import { cosineBar, coverageBar } from './familiarity.js';
import { crossFitDecider } from './fit-decider.js';
import { cutColumns, fitNumericFeatures } from './fit-numeric-features.js';
import type { ModelData } from './model-data.js';
import { fitNgramExpert } from './ngram-expert.js';
import { dealFolds, latestRows } from './splits.js';
import { describeClasses, summariseHeldOut } from './summarise-training.js';
import { fitVectorExperts } from './vector-experts.js';
import { fitVectorSpace, VectorViews } from './vector-views.js';
import { learnVocabulary } from './vocabulary.js';

export interface TrainingSettings {
  encoder?: Encoder;
  /** How many of the first rows are encoded; all by default. The n-grams learn from every row. */
  encodedRows?: number;
  metric?: Metric;
  /** Numeric columns to learn from, beside the text. */
  featureColumns?: readonly string[];
  /** The classes from lowest to highest. Numbers and the usual words for sentiment need none. */
  order?: readonly string[];
  /** Whether times, where rows have them, choose the rows to be scored on. */
  scoreOnLatest?: boolean;
  seed: number;
  onProgress?: OnProgress;
}

/** The most rows to train on, and the most of them that an encoder reads. */
export const [MOST_TRAINED, MOST_ENCODED] = [1_000_000, 100_000];

const MOST_NGRAMS = 2 ** 18;
const MOST_WEIGHTS = 2 ** 23;

/** Trains on rows in random order: every part out of fold, then their blend, then every part on all rows. */
export async function trainModel(
  rows: readonly LabelledRow[],
  settings: TrainingSettings,
): Promise<ModelData> {
  const { encoder, metric = 'macro-f1', scoreOnLatest = true, seed, onProgress } = settings;
  const { texts, labels, classes, groups, times } = numberExamples(rows);
  const described = describeClasses(classes, labels, settings.order);
  const columns = cutColumns(rows, settings.featureColumns ?? []);
  const splits = {
    folds: dealFolds(labels, groups, classes.size),
    latest: scoreOnLatest ? latestRows(times, groups) : undefined,
  };
  const lesson: Lesson = { labels, classes: classes.size, splits, metric, seed };

  const plain = await fitNgrams(texts, lesson, onProgress);
  const full =
    encoder &&
    (await addVectors(texts.slice(0, settings.encodedRows), encoder, plain.expert, lesson, onProgress));
  const size = (full ?? plain).outOfFold.predicted.length;
  const revised =
    columns.length > 0
      ? await fitNumericFeatures(columns, rows.slice(0, size), full ?? plain, firstOf(lesson, size))
      : undefined;
  const heldOut = summariseHeldOut(revised ?? full ?? plain, plain, lesson);

  const tokens = new Tokens();
  const keys = Float64Array.from(texts, (text) => tokens.read(text).key());
  const memory = { ...plain.outOfFold, ngramPredicted: plain.outOfFold.predicted.slice(), keys };
  // Rows that were not encoded keep what the n-grams said of them.
  if (full) {
    memory.scores.values.set(full.outOfFold.scores.values);
    memory.predicted.set(full.outOfFold.predicted);
  }
  return {
    classes: classes.names,
    summary: {
      rows: texts.length,
      ...described,
      encoder: encoder?.source ?? null,
      ...(revised && { features: columns.map(({ name }) => name) }),
      metric,
      seed,
      heldOut,
    },
    ngrams: plain.ngrams,
    vectors: full?.vectors,
    numbers: revised?.numbers,
    memory,
  };
}

async function fitNgrams(texts: readonly string[], lesson: Lesson, onProgress?: OnProgress) {
  const onFit = (done: number) => onProgress?.({ step: 'Learning from words', done, total: 1 });
  onFit(0);
  const { data: vocabulary, features } = learnVocabulary(
    texts,
    Math.min(MOST_NGRAMS, MOST_WEIGHTS / lesson.classes),
  );
  const expert = await fitNgramExpert(features, lesson, onFit);
  const { decider, ...decisions } = await crossFitDecider([expert], lesson);
  const ngrams = {
    vocabulary,
    weights: expert.weights,
    decider,
    coverageBar: coverageBar(features.coverage),
  };
  return { ngrams, expert, ...decisions };
}

function firstOf(whole: Lesson, rows: number): Lesson {
  const { folds, latest } = whole.splits;
  const splits = { folds: folds.map((fold) => fold.subarray(0, rows)), latest: latest?.subarray(0, rows) };
  return { ...whole, labels: whole.labels.subarray(0, rows), splits };
}

/** `texts` are the first of the lesson's. */
async function addVectors(
  texts: readonly string[],
  encoder: Encoder,
  ngrams: Expert<Matrix>,
  whole: Lesson,
  onProgress?: OnProgress,
) {
  const rows = texts.length;
  const lesson = firstOf(whole, rows);
  const encoded = await encoder.encode(texts, onProgress);
  const onFit = (done: number) => onProgress?.({ step: 'Learning from vectors', done, total: 1 });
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
