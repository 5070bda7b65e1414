import { describe, expect, it } from 'vitest';
import reference from '../../test/fixtures/reference-values.json';
import { uniform } from '../../test/support/synthetic.js';
import { estimateFromAudit } from './audit-estimate.js';
import { measureCalibration } from './calibration.js';
import { Confusion, f1Interval } from './confusion.js';

/** Traffic whose answers are right with a known chance. `skew` makes later classes rare. */
function traffic(classes: number, skew: number, accuracy: number) {
  const draw = uniform(classes);
  return Array.from({ length: 20_000 }, () => {
    const label = Math.floor(draw() ** skew * classes);
    const chance = 1 - draw() ** (accuracy / (1 - accuracy));
    const predicted = draw() < chance ? label : (label + 1 + Math.floor(draw() * (classes - 1))) % classes;
    return { label, answer: { predicted }, chance };
  });
}

const confusionOf = (rows) =>
  Confusion.of(
    rows.map(({ label }) => label),
    rows.map(({ answer }) => answer.predicted),
  );

function audits(rows, size, hide = (row) => row) {
  const draw = uniform(7);
  const chances = Float64Array.from(rows, ({ chance }) => chance);
  return Array.from({ length: 500 }, () => {
    const sample = Array.from({ length: size }, () => hide(rows[Math.floor(draw() * rows.length)]));
    return estimateFromAudit(sample, chances);
  });
}

const coverage = (estimates, figure, truth) =>
  estimates.filter(({ [figure]: { low, high } }) => low <= truth && truth <= high).length / estimates.length;

it("gives scikit-learn's accuracy and F1", () => {
  const confusion = Confusion.of(reference.labels, reference.predicted);
  expect(confusion.accuracy().value).toBeCloseTo(reference.accuracy, 12);
  expect(confusion.macroF1().value).toBeCloseTo(reference.macroF1, 12);
  expect([0, 1, 2].map((index) => f1Interval(confusion.countsOf(index)).value)).toEqual(
    reference.f1.map((f1) => expect.closeTo(f1, 12)),
  );
});

it('is not certain after a few rows without an error', () => {
  expect(Confusion.of([0, 0, 1, 1], [0, 0, 1, 1]).macroF1().low).toBeLessThan(0.75);
});

it('measures calibration by bin', () => {
  expect(measureCalibration([0.95, 0.95, 0.55, 0.55], [1, 0, 1, 0]).error).toBeCloseTo((0.45 + 0.05) / 2);
});

describe('audit intervals', () => {
  it.each([
    [2, 1, 0.8, 200],
    [2, 1, 0.97, 200],
    [3, 1, 0.7, 40],
    [5, 3, 0.75, 200],
    [77, 1.3, 0.85, 400],
  ])(
    'cover the truth with %i classes, skew %d, accuracy %d and %i labels',
    (classes, skew, accuracy, size) => {
      const rows = traffic(classes, skew, accuracy);
      const estimates = audits(rows, size);
      expect(coverage(estimates, 'accuracy', confusionOf(rows).accuracy().value)).toBeGreaterThan(0.925);
      expect(coverage(estimates, 'macroF1', confusionOf(rows).macroF1().value)).toBeGreaterThan(0.925);
    },
  );

  it('are narrower when the chances predict the errors', () => {
    const [{ accuracy, plainAccuracy, labelsSaved }] = audits(traffic(2, 1, 0.75), 200);
    expect(accuracy.high - accuracy.low).toBeLessThan(plainAccuracy.high - plainAccuracy.low);
    expect(labelsSaved).toBeGreaterThan(50);
  });

  it('still cover when the labeller skips the hard texts', () => {
    const rows = traffic(3, 1, 0.8);
    const estimates = audits(rows, 200, (row) => (row.chance < 0.4 ? { ...row, label: undefined } : row));
    expect(coverage(estimates, 'accuracy', confusionOf(rows).accuracy().value)).toBeGreaterThan(0.95);
    expect(coverage(estimates, 'macroF1', confusionOf(rows).macroF1().value)).toBeGreaterThan(0.95);
  });
});
