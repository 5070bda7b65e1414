import { indices, pick, type Random, shuffle, uniform } from '../stats/random.js';

/** All the ways that a slate could have come out, from which any slot's chance follows exactly. */
export interface Odds<Item> {
  /** For each position, its items and their chances. No item is at two positions. */
  planned: { item: Item; chance: number }[][];
  /** The chance that a random slate is served in place of the planned one. */
  holdout: number;
  /** What a random slate is drawn from. At least `floor` of it comes from the first `crossing`. */
  pool: Item[];
  crossing: number;
  floor: number;
}

export const certain = <Item>(items: readonly Item[]): Odds<Item> => ({
  planned: items.map((item) => [{ item, chance: 1 }]),
  holdout: 0,
  pool: [],
  crossing: 0,
  floor: 0,
});

/** The same at every position. */
export function holdoutChance<Item>({ planned, pool, crossing, floor }: Odds<Item>, item: Item): number {
  const at = pool.indexOf(item);
  if (at < 0) return 0;
  const first = at < crossing ? floor / crossing : 0;
  return (first + ((1 - first) * (planned.length - floor)) / (pool.length - floor || 1)) / planned.length;
}

/** `place` counts from 0. */
export function propensityOf<Item>(odds: Odds<Item>, item: Item, place: number): number {
  const planned = odds.planned[place]?.find((option) => option.item === item)?.chance ?? 0;
  return (1 - odds.holdout) * planned + odds.holdout * holdoutChance(odds, item);
}

export function draw<Item>(odds: Odds<Item>, random: Random): { items: Item[]; isHoldout: boolean } {
  const { planned, pool, crossing, floor } = odds;
  if (uniform(random) >= odds.holdout) {
    const items = planned.map(
      (options) =>
        options[
          pick(
            options.map(({ chance }) => chance),
            random,
          )
        ].item,
    );
    return { items, isHoldout: false };
  }
  const order = indices(pool.length);
  shuffle(order.subarray(0, crossing), random, floor);
  shuffle(order.subarray(floor), random, planned.length - floor);
  return {
    items: Array.from(shuffle(order.subarray(0, planned.length), random), (at) => pool[at]),
    isHoldout: true,
  };
}

export function renamed<From, To>(odds: Odds<From>, name: (item: From) => To): Odds<To> {
  const planned = odds.planned.map((options) =>
    options.map(({ item, chance }) => ({ item: name(item), chance })),
  );
  return { ...odds, planned, pool: odds.pool.map(name) };
}
