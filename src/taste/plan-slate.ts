import { rowOf } from '../stats/matrix.js';
import { sum } from '../stats/vector.js';
import type { Audiences } from './audiences.js';
import { cohortOf, VISIT_GAP } from './history.js';
import { currentShares, mainGenres } from './leanings.js';
import { crossGenreFloor, type Source, slotsFor } from './mix.js';
import { certain, type Odds } from './odds.js';
import { cosine, currentTaste } from './profile.js';
import type { Scene } from './scene.js';
import type { Visitor } from './visitor.js';

const [POPULAR, OF_EACH_GENRE, OPTIONS_A_SLOT, POOL_A_SLOT] = [50, 8, 3, 3];
const [UNTRIED, UNTRIED_CHANCE, ALIKE] = [3, 0.25, 0.3];

export interface Plan {
  odds: Odds<number>;
  /** Of the planned positions. */
  sources: Source[];
}

export interface Occasion {
  scene: Scene;
  audiences: Audiences;
  visitor: Visitor;
  eligible: Uint8Array;
  size: number;
}

export interface Ranked {
  item: number;
  score: number;
}

export function firstOf(
  items: readonly number[],
  count: number,
  allows: (item: number) => unknown,
): number[] {
  const found: number[] = [];
  for (let at = 0; at < items.length && found.length < count; at++)
    if (allows(items[at])) found.push(items[at]);
  return found;
}

/** The highest maturity that the user has chosen, or else the lowest on offer. Only their own picks go above it. */
export function ceilingFor({ scene: { shelf }, visitor, eligible }: Occasion): number {
  const chosen = visitor.history.responses.flatMap(({ item, weight }) =>
    weight > 0 ? shelf.maturities[item] : [],
  );
  if (chosen.length > 0) return chosen.reduce((most, own) => Math.max(most, own));
  return shelf.maturities.reduce(
    (least, own, item) => (eligible[item] && own < least ? own : least),
    Number.POSITIVE_INFINITY,
  );
}

const isAlike = (item: number, { scene, visitor }: Occasion) =>
  cosine(currentTaste(visitor, 0.5), rowOf(scene.vectors, item)) >= ALIKE;

/** `rank` orders the most promising items together with those that it is given. */
export function planSlate(
  occasion: Occasion,
  { confidence, dither, holdout }: { confidence: number; dither: number; holdout: number },
  rank: (also: number[]) => Ranked[],
): Plan {
  const { scene, audiences, visitor, eligible, size } = occasion;
  const { at, joined } = visitor.history;
  const shares = currentShares(visitor, confidence, scene.genres);
  const main = mainGenres(shares);
  const ceiling = ceilingFor(occasion);
  const isSafe = (item: number) => eligible[item] > 0 && scene.shelf.maturities[item] <= ceiling;
  const isCross = (item: number) => {
    const own = scene.genres.of[item];
    return main.length > 0 && own.length > 0 && !own.some((genre) => main.includes(genre));
  };
  const isFirstVisit = visitor.visits.length === 1 && at - visitor.visits[0] < VISIT_GAP;
  const near = isFirstVisit
    ? []
    : main.flatMap((genre) => audiences.adjacentTo(genre)).filter((genre) => !main.includes(genre));
  const popular = firstOf(audiences.byCohort[cohortOf(at - joined)], Math.max(POPULAR, 2 * size), isSafe);
  const others = [...near, ...audiences.leading.slice(0, OF_EACH_GENRE)].flatMap((genre) =>
    firstOf(audiences.byGenre[genre], OF_EACH_GENRE, (item) => isSafe(item) && isCross(item)),
  );
  const ranked = rank([...popular, ...others]);
  const order = ranked.map(({ item }) => item);
  // When a taste has just turned, the best picks may all share a genre that is not yet a main one.
  const best = order.slice(0, Math.ceil(size / 2)).map((item) => scene.genres.of[item]);
  main.push(...(best[0] ?? []).filter((genre) => size > 2 && best.every((own) => own.includes(genre))));

  const slots = slotsFor(confidence, Math.min(size, order.length), dither);
  const picks = new Map<number, Source>();
  const take = (source: Source, count: number, allows: (item: number) => boolean) => {
    for (const item of firstOf(order, count, (own) => !picks.has(own) && allows(own)))
      picks.set(item, source);
  };
  const isDiverse = (item: number) => isSafe(item) && isCross(item);
  const floor = crossGenreFloor(size);
  const fixed = Math.min(size, order.length) - slots.exploration;
  take('personal', Math.min(slots.personal, fixed - floor), () => true);
  const lacking = () => floor - [...picks.keys()].filter(isCross).length;
  take('diverse', Math.min(fixed - picks.size, Math.max(slots.diverse, lacking())), isDiverse);
  take('popular', Math.min(slots.popular, fixed - picks.size), (item) => popular.includes(item));
  take('personal', fixed - picks.size, () => true);

  const isNear = (item: number) => {
    const own = scene.genres.of[item];
    return (
      own.some((genre) => near.includes(genre)) &&
      own.every((genre) => near.includes(genre) || shares[genre] > 0)
    );
  };
  const options = ranked.filter(({ item }) => !picks.has(item) && isSafe(item) && isNear(item));
  const explored = exploration(
    options.slice(0, OPTIONS_A_SLOT * slots.exploration),
    slots.exploration,
    occasion,
  );
  const drawn = new Set(explored.flat().map(({ item }) => item));
  take('personal', slots.exploration - explored.length, (item) => !drawn.has(item));

  const sure = order.filter((item) => picks.has(item));
  const planned = [...certain(sure).planned, ...explored];
  // The ranker trusts what others have chosen, so an item with no events needs a chance of its own to get any.
  const isUntried = (item: number) => scene.graph.countOf(item) === 0 && !picks.has(item) && !drawn.has(item);
  const untried = isFirstVisit
    ? []
    : firstOf(order, UNTRIED, (item) => isUntried(item) && isSafe(item) && isAlike(item, occasion));
  const place = sure.findLastIndex((item) => picks.get(item) === 'personal' && !isCross(item));
  if (untried.length > 0 && place > 0)
    planned[place] = [
      { item: sure[place], chance: 1 - UNTRIED_CHANCE },
      ...untried.map((item) => ({ item, chance: UNTRIED_CHANCE / untried.length })),
    ];
  const safe = [
    ...sure,
    ...firstOf(order, 2 * size, isSafe),
    ...popular.slice(0, size),
    ...drawn,
    ...firstOf(order, POOL_A_SLOT * size, isSafe),
  ].filter(isSafe);
  const pool = [...new Set([...firstOf(order, POOL_A_SLOT * floor, isDiverse), ...safe])];
  const crossing = pool.filter(isCross);
  const isHeldOut = !isFirstVisit && pool.length >= planned.length && planned.length > 0;
  return {
    odds: {
      planned,
      holdout: isHeldOut ? holdout : 0,
      pool: isHeldOut ? [...crossing, ...pool.filter((item) => !isCross(item))] : [],
      crossing: crossing.length,
      floor: Math.min(floor, crossing.length, planned.length),
    },
    sources: [...sure.map((item) => picks.get(item) as Source), ...explored.map((): Source => 'exploration')],
  };
}

/**
 * Deals the options out to the slots, so that each slot's chances are exact. An option is likelier the better it
 * scores, and the less the user has taken or been shown of its genres: its outcome would then teach the most.
 */
function exploration(options: readonly Ranked[], slots: number, { scene, visitor }: Occasion) {
  const evidence = new Float64Array(scene.genres.names.length);
  for (const item of [...visitor.seen.keys(), ...visitor.passed.keys()])
    for (const genre of scene.genres.of[item]) evidence[genre]++;
  const doubt = (item: number) =>
    1 / Math.sqrt(1 + Math.min(...scene.genres.of[item].map((genre) => evidence[genre])));
  return Array.from({ length: Math.min(slots, options.length) }, (_, slot) => {
    const own = options.filter((_, at) => at % slots === slot);
    const weights = own.map(({ item, score }) => Math.exp(Math.max(-3, score - own[0].score)) * doubt(item));
    return own.map(({ item }, at) => ({ item, chance: weights[at] / sum(weights) }));
  });
}
