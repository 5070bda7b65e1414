import { expect, it } from 'vitest';
import { pick, seededRandom, uniform } from '../stats/random.js';
import { Ratio } from '../stats/ratio.js';
import { offPolicy } from './off-policy.js';
import { compareRates, whyUntold } from './verdicts.js';

const RATES = [0.02, 0.05, 0.1, 0.2];

/** Users differ in how much they click, so their slots are not independent. */
function logged(seed, chances, users = 300) {
  const random = seededRandom(seed);
  return Array.from({ length: users }, (_, user) => {
    const keenness = 2 * uniform(random);
    return Array.from({ length: 8 }, () => {
      const item = pick(chances, random);
      const reward = Number(uniform(random) < keenness * RATES[item]);
      return { user: `${user}`, item, reward, weight: 0.25 / chances[item], attention: 1, outside: 0 };
    });
  }).flat();
}

it("covers the uniform policy's value in about 95 of 100 logs", () => {
  const runs = Array.from({ length: 200 }, (_, seed) => offPolicy(logged(seed, [0.6, 0.25, 0.1, 0.05]), 4));
  for (const name of ['ips', 'selfNormalised', 'doublyRobust']) {
    const covered = runs.filter(({ [name]: { low, high } }) => low <= 0.0925 && 0.0925 <= high).length;
    expect(covered).toBeGreaterThanOrEqual(186);
    expect(covered).toBeLessThan(200);
  }
});

it('refuses a log that is too short, or never shows some of what the policy would', () => {
  const why = (trials) => whyUntold(trials, offPolicy(trials, 4));
  expect(why(logged(1, [0.25, 0.25, 0.25, 0.25]))).toBeUndefined();
  expect(why(logged(1, [0.25, 0.25, 0.25, 0.25], 10))).toMatch(/effective sample is 80 slots/);
  expect(why(logged(1, [0.5, 0.5, 0, 0]))).toMatch(/weights average 0.50/);
});

it.each([
  [0.1, 4000, 'pass'],
  [0.06, 4000, 'fail'],
  [0.1, 40, 'insufficient-evidence'],
])('judges a rate of %d against 0.1 on %d users', (rate, users, verdict) => {
  const random = seededRandom(1);
  const [trial, live] = [rate, 0.1].map((own, arm) => {
    const ratio = new Ratio();
    for (let slot = 0; slot < 10 * users; slot++)
      ratio.add(`${arm} ${slot % users}`, Number(uniform(random) < own));
    return ratio;
  });
  expect(compareRates(trial, live, 0.1).verdict).toBe(verdict);
});
