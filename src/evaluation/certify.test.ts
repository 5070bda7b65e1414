import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { uniform } from '../../test/support/synthetic.js';
import { binomialAtMost } from '../stats/beta.js';
import { certifyThreshold, fewestToCertify } from './certify.js';

it("has SciPy's binomial tails", () => {
  const { binomialTails } = JSON.parse(readFileSync('test/fixtures/audit-reference-values.json', 'utf8'));
  for (const [events, trials, rate, chance] of binomialTails)
    expect(binomialAtMost(events, trials, rate) / chance).toBeCloseTo(1, 8);
});

it('needs 72 answers with no error for 5%', () => {
  const right = (count) =>
    Array.from({ length: count }, (_, at) => ({ confidence: 1 - at / 1000, weight: 1, wrong: false }));
  expect([
    fewestToCertify(0.05),
    certifyThreshold(right(71), 0.05).threshold,
    certifyThreshold(right(72), 0.05).threshold,
  ]).toEqual([72, null, 0.929]);
});

// Doubt is even from 0 to 0.5, so the error above a threshold is known exactly.
it.each([
  ['calibrated', (doubt) => doubt, (cut) => cut / 2, 0.3],
  ['overconfident', (doubt) => Math.min(1, 2 * doubt), (cut) => cut, 0],
  ['just too wrong at every confidence', () => 0.052, () => 0.052, 0],
])(
  'holds its rate for a model that is %s, on samples that favour doubt',
  (_, chance, errorUpTo, leastCertified) => {
    const draw = uniform(1);
    const cuts = Array.from({ length: 400 }, () => {
      const answers = [];
      while (answers.length < 3000) {
        const doubt = draw() / 2;
        if (draw() < 0.4 + doubt)
          answers.push({ confidence: 1 - doubt, weight: 1 / (0.4 + doubt), wrong: draw() < chance(doubt) });
      }
      return certifyThreshold(answers, 0.05).threshold;
    }).flatMap((threshold) => (threshold === null ? [] : 1 - threshold));
    expect(cuts.filter((cut) => errorUpTo(cut) > 0.05).length / 400).toBeLessThanOrEqual(0.05);
    expect(cuts.length / 400).toBeGreaterThanOrEqual(leastCertified);
  },
);
