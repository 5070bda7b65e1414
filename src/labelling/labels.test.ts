import fc from 'fast-check';
import { expect, it } from 'vitest';
import { withinMonthlyBudget } from './budget.js';
import { settleLabels } from './settle-labels.js';

const vote = (own, labeller, revision) => ({ class: own, labeller, revision });

it.each([
  ['a skip alone', [vote(null, 'a', 1)], null],
  ['a skip after an answer', [vote(0, 'a', 1), vote(null, 'b', 2)], 0],
  ['a majority', [vote(0, 'a', 1), vote(0, 'b', 1), vote(1, 'c', 1)], 0],
  ['a change of mind', [vote(0, 'a', 1), vote(0, 'a', 1), vote(1, 'a', 1)], 1],
  ['a later vote', [vote(0, 'a', 1), vote(0, 'b', 1), vote(1, 'c', 2)], 0],
  ['a later correction', [vote(0, 'a', 1), vote(0, 'b', 1), vote(1, null, 2)], 1],
  ['a ruling', [{ ...vote(0, 'a', 1), kind: 'ruling' }, vote(1, 'b', 2), vote(1, null, 3)], 0],
  ['a check', [vote(0, 'a', 1), { ...vote(1, 'b', 2), kind: 'check' }], 0],
])('settles %s', (_, labels, settled) => expect(settleLabels(labels)).toBe(settled));

it('keeps a month of batches within the budget, and uses nearly all of it', () => {
  const property = fc.property(fc.integer({ min: 40, max: 4249 }), (budget) => {
    const { audit, train } = withinMonthlyBudget({ audit: 1000, train: 750 }, budget);
    const spent = audit + (train * 52) / 12;
    return spent <= budget && spent > budget - 5 && audit >= 20;
  });
  fc.assert(property, { seed: 1 });
  expect(withinMonthlyBudget({ audit: 1000, train: 750 }, 9000)).toEqual({ audit: 1000, train: 750 });
});
