import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DAY } from '../base/calendar.js';
import { inOrder } from './event-log.js';
import { historyOf } from './history.js';
import { WIDTH } from './item-vectors.js';
import { longHorizon, needsReanchoring, shortHorizon } from './profile.js';
import { Shelf } from './shelf.js';

const shelf = Shelf.of([], ['a', 'b', 'c'], false);
const RULES = { weights: {}, halfLives: {}, ratingScale: 5 };
// Each item lies along an axis of its own.
const vectors = {
  rows: 3,
  columns: WIDTH,
  values: new Float32Array(3 * WIDTH).map((_, at) => Number(at % (WIDTH + 1) === 0)),
};

const on = (day, type, item?, more = {}) => ({ time: day * DAY, type, item, ...more });
const historyAt = (day, events, rules = RULES) => historyOf(inOrder(events), day * DAY, shelf, rules);
const ratioIn = ({ vector }) => vector[0] / vector[1];

it('is the same for late, repeated and shuffled events', () => {
  const event = fc.record({
    time: fc.nat(5).map((day) => day * DAY),
    type: fc.constantFrom('buy', 'refund', 'click', 'impression', 'skip', 'rating'),
    item: fc.constantFrom('a', 'b', 'c'),
    value: fc.option(fc.integer({ min: 1, max: 5 }), { nil: undefined }),
  });
  const twice = fc
    .array(event)
    .chain((events) =>
      fc.tuple(
        fc.constant(events),
        fc.shuffledSubarray([...events, ...events], { minLength: 2 * events.length }),
      ),
    );
  fc.assert(
    fc.property(twice, ([events, mixed]) => void expect(historyAt(9, mixed)).toEqual(historyAt(9, events))),
    { seed: 1 },
  );
});

it('cancels a purchase only once all of it is refunded, and only from then on', () => {
  const events = [
    on(1, 'buy', 'a', { value: 2 }),
    on(2, 'refund', 'a', { value: -1 }),
    on(3, 'refund', 'a', { value: -1 }),
  ];
  expect([2, 3].map((day) => historyAt(day, events).responses.length)).toEqual([1, 0]);
  const otherOrder = [on(1, 'buy', 'a', { order: '1' }), on(2, 'refund', 'a', { order: '2' })];
  expect(historyAt(3, otherOrder).responses).toHaveLength(1);
});

it('counts an exposure as a success for 30 days, and credits the last', () => {
  const shown = [0, 20, 30].map((day) => on(day, 'impression', 'a', { position: 3 }));
  const { exposures, ignored } = historyAt(60, [...shown, on(35, 'buy', 'a')]);
  expect(exposures.map(({ taken, credited }) => [taken, credited])).toEqual([
    [undefined, false],
    [35 * DAY, false],
    [35 * DAY, true],
  ]);
  expect(ignored).toMatchObject([{ time: 0, weight: -0.025, halfLife: 7 }]);
});

describe('the horizons', () => {
  it('weigh each type, and fade at 14 days in the short one', () => {
    expect(
      ratioIn(shortHorizon(historyAt(14, [on(0, 'buy', 'a'), on(14, 'click', 'b')]), vectors)),
    ).toBeCloseTo(0.5 / 0.3);
    const rules = { ...RULES, weights: { share: 0.8 }, halfLives: { share: 7 } };
    expect(
      ratioIn(shortHorizon(historyAt(14, [on(0, 'share', 'a'), on(14, 'list', 'b')], rules), vectors)),
    ).toBeCloseTo(0.2 / 0.6);
  });

  it('keep clicks out of the long one, where a far signal counts half', () => {
    const long = longHorizon(
      historyAt(365, [on(0, 'buy', 'a'), on(365, 'completed', 'b'), on(365, 'click', 'c')]),
      vectors,
    );
    expect([ratioIn(long), long.vector[2]]).toEqual([expect.closeTo(0.5 / 0.25), 0]);
  });

  it('propose re-anchoring after six months apart, and take it up as an event', () => {
    const weekly = (from, until, item) =>
      Array.from({ length: (until - from) / 7 }, (_, week) => on(from + 7 * week, 'buy', item));
    const events = [...weekly(0, 700, 'a'), ...weekly(700, 910, 'b')];
    expect([820, 905].map((day) => needsReanchoring(historyAt(day, events), vectors))).toEqual([false, true]);
    const after = historyAt(906, [...events, on(905, 'reanchor')]);
    expect([needsReanchoring(after, vectors), longHorizon(after, vectors).vector[1]]).toEqual([false, 1]);
  });
});
