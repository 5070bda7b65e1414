import { expect, it } from 'vitest';
import { scaleOf } from './rating-scale.js';

it.each([
  [{ 4: 1 }, 5],
  [{ 5: 2, 55: 1 }, 5],
  [{ 3: 50, 5: 50, 8: 1 }, 5],
  [{ 2: 5, 5: 5, 8: 5 }, 10],
  [{ 0: 5, 1: 5 }, 1],
  [{ 5: 1, 60: 5, 90: 5 }, 100],
  [{ 3: 60, 7: 60 }, 7],
  [{}, undefined],
])('finds the scale of %j', (counts, scale) => {
  expect(scaleOf(new Map(Object.entries(counts).map(([rating, count]) => [Number(rating), count])))).toBe(
    scale,
  );
});
