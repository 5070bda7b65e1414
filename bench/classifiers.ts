import { type Evaluation, evaluate, train } from 'stilltrue';
import { cut, type DataFolder, type Row, shuffled } from './data-folder.js';
import { markdown, mean, points, repeat, type Section, withInterval } from './section.js';

const bySplit = (rows: Row[]): [Row[], Row[]] => [
  rows.filter(({ split }) => split === 'train'),
  rows.filter(({ split }) => split === 'test'),
];

const SETS: Record<string, (data: DataFolder) => [Row[], Row[]]> = {
  UMSAB: (data) =>
    bySplit(data.rows(...['ar', 'en', 'es', 'fr', 'hi', 'pt'].map((code) => `multilingual/umsab_${code}`))),
  B2W: (data) => cut(data.rows('streams/b2w_pt'), 0.7),
  Banking77: (data) => bySplit(data.rows('intents/banking77')),
  SemEval: (data) =>
    cut(
      data.rows('tweets/semeval_3class').filter((_, row) => row % 4 === 0),
      0.7,
    ),
};

async function trainAndScore(training: Row[], test: Row[]) {
  const model = await train(training);
  const { macroF1, baselines, calibration } = await evaluate(model, test);
  await model.close();
  if (!model.summary.encoder) throw new Error(model.notes.join(' '));
  return {
    macroF1,
    ngrams: baselines.ngrams.macroF1.value,
    calibration: calibration.error,
    bins: calibration.bins,
  };
}

/** Calibration error over several evaluations' rows together. On few rows it is mostly chance. */
function pooledError(bins: Evaluation['calibration']['bins']): number {
  const gaps = new Array<number>(10).fill(0);
  for (const { rows, confidence, accuracy } of bins)
    gaps[Math.min(9, Math.floor(confidence * 10))] += rows * (confidence - accuracy);
  return (
    gaps.reduce((total, gap) => total + Math.abs(gap), 0) / bins.reduce((total, { rows }) => total + rows, 0)
  );
}

export const classifiers: Section = async (data, remember) => {
  const rows = [];
  for (const [name, load] of Object.entries(SETS)) {
    const [training, test] = load(data);
    const full = await remember(name, () => trainAndScore(training, test));
    const halves = cut(shuffled(training, 1), 0.5);
    const held = await repeat(2, (half) =>
      remember(`${name}, half ${half}`, () => trainAndScore(halves[half - 1], halves[2 - half])),
    );
    const few = await repeat(3, (seed) =>
      remember(`${name}, 300 rows, ${seed}`, () =>
        trainAndScore(shuffled(training, seed).slice(0, 300), test),
      ),
    );
    const small = `${points(mean(few.map(({ macroF1 }) => macroF1.value)))} / ${points(mean(few.map(({ ngrams }) => ngrams)))}`;
    rows.push([
      name,
      training.length,
      withInterval(full.macroF1),
      points(full.ngrams),
      small,
      pooledError(held.flatMap(({ bins }) => bins)).toFixed(3),
      full.calibration.toFixed(3),
    ]);
  }
  return markdown(
    [
      'Set',
      'Training rows',
      'Macro-F1',
      'N-grams alone',
      'At 300 rows / n-grams',
      'Calibration error, held out',
      'On the test rows',
    ],
    rows,
  );
};
