import type { Estimate, Interval } from '../base/estimate.js';
import { wilson } from '../stats/proportion.js';
import { measureCalibration } from './calibration.js';
import { Confusion, f1Interval } from './confusion.js';
import type { Evaluation } from './evaluation.js';
import { type Figures, figuresOf } from './figures.js';

/** One labelled row, with classes by their number. */
export interface Outcome {
  label: number;
  predicted: number;
  confidence: number;
  answered: boolean;
  language: string;
  baselines: { majority: number; ngrams: number };
}

const measured = (interval: Interval): Estimate => ({ ...interval, basis: 'all-rows' });
const shareOf = (hits: number, rows: number) => (rows > 0 ? measured(wilson(hits / rows, rows)) : null);

/** One answer for everything has an F1 of 0 in all other classes, for certain, so macro-F1 follows from accuracy. */
function constantFigures(confusion: Confusion): Figures {
  const accuracy = confusion.accuracy();
  const macro = (share: number) => (2 * share) / (1 + share) / confusion.present().length;
  const macroF1 = { value: macro(accuracy.value), low: macro(accuracy.low), high: macro(accuracy.high) };
  return { accuracy: measured(accuracy), macroF1: measured(macroF1) };
}

/** Adds up a model's outcomes, overall and by class and language. */
export class Scoreboard {
  readonly overall = new Confusion();
  readonly #answered = new Confusion();
  readonly #baselines = { majority: new Confusion(), ngrams: new Confusion() };
  readonly #languages = new Map<string, Confusion>();
  readonly #confidence: number[] = [];
  readonly #right: number[] = [];

  add({ label, predicted, confidence, answered, language, baselines }: Outcome): void {
    const ofLanguage = this.#languages.get(language) ?? new Confusion();
    this.#languages.set(language, ofLanguage);
    for (const confusion of [this.overall, ofLanguage]) confusion.add(label, predicted);
    if (answered) this.#answered.add(label, predicted);
    this.#baselines.majority.add(label, baselines.majority);
    this.#baselines.ngrams.add(label, baselines.ngrams);
    this.#confidence.push(confidence);
    this.#right.push(Number(label === predicted));
  }

  /** `classes` in the order to show them; the first `scale` of them are steps of a scale. */
  figures(
    classes: readonly { name: string; index: number }[],
    scale: number,
  ): Omit<Evaluation, 'schemaVersion' | 'name' | 'remembered' | 'notes'> {
    const { overall } = this;
    const confusion = classes.map((label) =>
      classes.map((predicted) => overall.count(label.index, predicted.index)),
    );
    const near = confusion
      .slice(0, scale)
      .flatMap((counts, step) => counts.slice(Math.max(0, step - 1), Math.min(scale, step + 2)));
    return {
      rows: overall.rows,
      ...figuresOf(overall, 'all-rows'),
      answered: {
        share: this.#answered.rows / overall.rows,
        accuracy: this.#answered.rows > 0 ? measured(this.#answered.accuracy()) : null,
      },
      withinOne:
        scale > 0
          ? shareOf(
              near.reduce((a, b) => a + b),
              overall.rows,
            )
          : null,
      classes: classes.map(({ name, index }) => {
        const counts = overall.countsOf(index);
        return {
          name,
          rows: counts.labelled,
          predicted: counts.predicted,
          precision: shareOf(counts.right, counts.predicted),
          recall: shareOf(counts.right, counts.labelled),
          f1: counts.labelled > 0 ? measured(f1Interval(counts)) : null,
        };
      }),
      languages: [...this.#languages]
        .map(([language, own]) => ({ language, rows: own.rows, ...figuresOf(own, 'all-rows') }))
        .sort((a, b) => b.rows - a.rows || a.language.localeCompare(b.language, 'en')),
      confusion,
      calibration: measureCalibration(this.#confidence, this.#right),
      baselines: {
        majority: constantFigures(this.#baselines.majority),
        ngrams: figuresOf(this.#baselines.ngrams, 'all-rows'),
      },
    };
  }
}
