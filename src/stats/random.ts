import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { combine } from './hash.js';

/** Draws a whole number from 0 up to, but not including, `limit`. */
export type Random = (limit: number) => number;

export function seededRandom(seed: number): Random {
  const generator = xoroshiro128plus(combine(seed, 1));
  // The first draws of nearby seeds are alike.
  generator.jump();
  return (limit) => uniformInt(generator, 0, limit - 1);
}

/** Between 0 and 1, and never either. */
export const uniform = (random: Random) => (random(2 ** 31) + 0.5) / 2 ** 31;

/** 0, 1, 2 and so on. */
export function indices(count: number): Int32Array {
  return new Int32Array(count).map((_, index) => index);
}

/** Shuffles in place. With `count`, only that many items at the front are drawn. */
export function shuffle(items: Int32Array, random: Random, count = items.length): Int32Array {
  for (let i = 0; i < count; i++) {
    const other = i + random(items.length - i);
    const item = items[other];
    items[other] = items[i];
    items[i] = item;
  }
  return items;
}

/** An index, by chances that add up to 1. */
export function pick(chances: ArrayLike<number>, random: Random): number {
  let at = 0;
  for (let left = uniform(random) - chances[0]; left > 0 && at < chances.length - 1; left -= chances[at])
    at++;
  return at;
}
