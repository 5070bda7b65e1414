import fc from 'fast-check';
import { expect, it } from 'vitest';
import { seededRandom } from '../stats/random.js';
import { sum } from '../stats/vector.js';
import { slotsFor } from './mix.js';
import { draw, propensityOf } from './odds.js';

const ODDS = {
  planned: [
    [{ item: 0, chance: 1 }],
    [{ item: 7, chance: 1 }],
    [
      { item: 2, chance: 0.7 },
      { item: 3, chance: 0.3 },
    ],
  ],
  holdout: 0.4,
  pool: [4, 3, 0, 1, 2, 5],
  crossing: 2,
  floor: 1,
};

it('draws each item at each place as often as its propensity says', () => {
  const [random, draws] = [seededRandom(1), 60_000];
  const counts = ODDS.planned.map(() => new Array(8).fill(0));
  for (let done = 0; done < draws; done++) {
    const { items, isHoldout } = draw(ODDS, random);
    if (new Set(items).size < 3 || (isHoldout && !items.some((item) => item === 3 || item === 4)))
      expect.unreachable();
    for (const [place, item] of items.entries()) counts[place][item]++;
  }
  for (const [place, own] of counts.entries()) {
    const chances = own.map((_, item) => propensityOf(ODDS, item, place));
    expect(sum(chances)).toBeCloseTo(1, 12);
    for (const [item, count] of own.entries())
      expect(Math.abs(count / draws - chances[item])).toBeLessThan(0.007);
  }
});

it.each([
  [0.9, [17, 3, 0, 0]],
  [0.7, [17, 3, 0, 0]],
  [0.5, [12, 6, 2, 0]],
  [0.35, [9, 3, 5, 3]],
  [0.1, [6, 0, 8, 6]],
])('mixes twenty slots at confidence %d', (confidence, slots) => {
  expect(Object.values(slotsFor(confidence, 20, 0.5))).toEqual(slots);
});

it('gives out every slot', () => {
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  const holds = (confidence, size, dither) => {
    const slots = Object.values(slotsFor(confidence, size, dither));
    return sum(slots) === size && slots.every((own) => own >= 0);
  };
  fc.assert(fc.property(share, fc.integer({ min: 1, max: 100 }), share, holds), { seed: 1 });
});
