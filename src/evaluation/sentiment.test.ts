import { expect, it } from 'vitest';
import { uniform } from '../../test/support/synthetic.js';
import { answerTable } from './answer-table.js';
import { polesOf, SentimentReader } from './sentiment.js';

// For negative, positive and neutral texts: the chance of each answer, and then of abstaining.
const CHANCES = [
  [0.5, 0.08, 0.04, 0.38],
  [0.02, 0.8, 0.01, 0.17],
  [0.1, 0.2, 0.15, 0.55],
];

it('covers the true mix about 95 times in 100, and seldom sees a trend where there is none', () => {
  const draw = uniform(1);
  const pick = (chances) => {
    let left = draw();
    return chances.findIndex((chance) => {
      left -= chance;
      return left <= 0;
    });
  };
  const answerTo = (label) => [0, 1, 2, undefined][pick(CHANCES[label])];
  const [covered, directions] = [[], []];
  for (let seed = 1; seed <= 40; seed++) {
    const audit = Array.from({ length: 500 }, () => pick([0.2, 0.65, 0.15])).map((label) => ({
      label,
      answer: answerTo(label),
      weight: 1,
      item: `item ${pick([0.25, 0.25, 0.25, 0.25])}`,
    }));
    const reader = new SentimentReader(3, seed, 'audit', { table: answerTable(audit, 3), item: 'new' });
    for (const [texts, shares] of [
      [500, [0.3, 0.6, 0.1]],
      [40, [0.02, 0.95, 0.03]],
      [100, [0.7, 0.1, 0.2]],
    ]) {
      const answers = Array.from({ length: texts }, () => answerTo(pick(shares)));
      const { mix } = reader.read(answers);
      covered.push(
        ...[mix.negative, mix.positive].map(
          ({ low, high }, pole) => low <= shares[pole] && shares[pole] <= high,
        ),
      );
      if (texts === 100) directions.push(reader.direction(answers.slice(0, 50), answers.slice(50)));
    }
  }
  expect(covered.filter(Boolean).length / covered.length).toBeGreaterThan(0.91);
  expect(directions.filter((own) => own !== 'steady').length).toBeLessThanOrEqual(4);
});

it('splits a scale at its middle', () => {
  expect([polesOf([4, 3, 2, 1, 0], 6), polesOf([0, 1], 2)]).toEqual([
    [1, 1, 2, 0, 0, 2],
    [0, 1],
  ]);
});
