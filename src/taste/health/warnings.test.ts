import { expect, it } from 'vitest';
import { seededRandom, uniform } from '../../stats/random.js';
import { Tally } from './tally.js';
import { warningsOf } from './warnings.js';

const HEALTHY = {
  clicks: 0.1,
  precision: 0.15,
  diverse: 0.05,
  stale: 0.2,
  high: 0.14,
  shown: 0.5,
  users: 200,
};

function tallyOf(random, { clicks, precision, diverse, stale, high, shown, users }) {
  const tally = new Tally(2);
  const happens = (chance) => Number(uniform(random) < chance);
  for (let slot = 0; slot < 10 * users; slot++) {
    const user = `${slot % users}`;
    tally.users.add(user);
    for (const [name, chance] of Object.entries({
      clicks,
      precision,
      diverse,
      stale,
      personal: 0.1,
      stability: 0.95,
    }))
      tally[name].add(user, happens(chance));
    for (const [tier, chance] of [0.1, 0.12, high].entries()) tally.tiers[tier].add(user, happens(chance));
    tally.recommended[happens(shown)]++;
    tally.chosen[happens(0.5)]++;
  }
  return tally;
}

/** The oldest cohort has `changes` lately. */
function kindsWith(changes, seed = 1) {
  const random = seededRandom(seed);
  const [well, changed] = [
    { ...HEALTHY, users: changes.users ?? 200 },
    { ...HEALTHY, ...changes },
  ].map((own) => () => tallyOf(random, own));
  const none = new Tally(2);
  const unseen = { lately: none, before: none, matured: none };
  return warningsOf({
    cohorts: [unseen, unseen, { lately: changed(), before: well(), matured: changed() }],
    whole: [none, none, changed(), none],
    everyone: { lately: well(), before: well() },
    weeks: Array.from({ length: 12 }, (_, week) => ({
      monday: 0,
      groups: [none, none, week < 8 ? well() : changed(), none],
    })),
  }).map(({ kind, cohort }) => `${kind} ${cohort}`);
}

it.each([
  ['cohort-decay', { clicks: 0.05 }],
  ['stale-profile', { precision: 0.08 }],
  ['old-evidence', { stale: 0.7 }],
  ['genre-gap', { shown: 0.8 }],
  ['diverse-wins', { diverse: 0.17 }],
  ['confidence', { high: 0.06 }],
])('warns of %s alone, and only with 50 users', (kind, changes) => {
  expect(kindsWith(changes)).toEqual([`${kind} 12+`]);
  expect(kindsWith({ ...changes, users: 49 })).toEqual([]);
});

it('is silent on healthy cohorts', () => {
  expect(Array.from({ length: 20 }, (_, seed) => kindsWith({}, seed)).flat()).toEqual([]);
});
