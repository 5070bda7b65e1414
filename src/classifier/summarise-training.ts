import { InputError } from '../base/errors.js';
import { shownList } from '../base/shown.js';
import { measureCalibration } from '../evaluation/calibration.js';
import { Confusion } from '../evaluation/confusion.js';
import { figuresOf } from '../evaluation/figures.js';
import { indices } from '../stats/random.js';
import { tally } from '../stats/vector.js';
import { type ClassList, displayOrder, naturalOrder } from '../text/class-list.js';
import type { Decisions } from './decider.js';
import type { Lesson } from './expert.js';
import { ENOUGH_EXAMPLES, type TrainingSummary } from './training-summary.js';

export function describeClasses(
  classes: ClassList,
  labels: Int32Array,
  given?: readonly string[],
): Pick<TrainingSummary, 'classes' | 'ordered' | 'needExamples'> {
  const order = given ? checkedOrder(given, classes) : naturalOrder(classes.names);
  const sizes = tally(labels, classes.size);
  const listed = (order ?? displayOrder(classes.names)).map((name) => ({
    name,
    rows: sizes[classes.find(name)],
  }));
  return {
    classes: listed,
    ordered: order !== undefined && order.length > 2,
    needExamples: listed.filter(({ rows }) => rows < ENOUGH_EXAMPLES).map(({ name }) => name),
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

interface HeldOut {
  outOfFold: Decisions;
  latest?: Decisions;
}

/** Scores a model and its n-grams on the same rows: the latest, or else all that the model held out. */
export function summariseHeldOut(
  model: HeldOut,
  ngrams: HeldOut,
  { labels, splits }: Lesson,
): TrainingSummary['heldOut'] {
  const rows = indices(model.outOfFold.predicted.length).filter((row) => splits.latest?.[row] !== 0);
  const truth = rows.map((row) => labels[row]);
  const [own, baseline] = [model, ngrams].map(({ latest, outOfFold }) => latest ?? outOfFold);
  const figures = ({ predicted }: Decisions) =>
    figuresOf(
      Confusion.of(
        truth,
        rows.map((row) => predicted[row]),
      ),
      'all-rows',
    );
  const confidence = Float32Array.from(
    rows,
    (row) => own.scores.values[row * own.scores.columns + own.predicted[row]],
  );
  const right = rows.map((row) => Number(own.predicted[row] === labels[row]));
  return {
    method: splits.latest ? 'latest' : 'folds',
    rows: rows.length,
    ...figures(own),
    calibrationError: measureCalibration(confidence, right).error,
    ngramBaseline: figures(baseline),
  };
}
