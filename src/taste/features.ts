import { DAY } from '../base/calendar.js';
import { type Matrix, zeros } from '../stats/matrix.js';
import { dotAt } from '../stats/subspace.js';
import { TopList } from '../stats/top-list.js';
import { TEXT_WIDTH } from './item-text.js';
import { SHARED_WIDTH, WIDTH } from './item-vectors.js';
import { CHANNELS, Neighbours, STRIDE } from './neighbours.js';
import type { Scene } from './scene.js';
import type { Visitor } from './visitor.js';

/** What the ranker knows of a user and an item, in order, each with the weight that it has before any fit. */
export const FEATURES = {
  // The item's trend, quality and age
  day: 0.05,
  days: 0.1,
  fortnight: 0.15,
  season: 0.1,
  year: 0.05,
  ever: 0,
  likedLately: 0.05,
  likedYear: 0,
  regularsLately: 0.05,
  regulars: 0,
  heatToday: 0,
  heatLately: 0,
  likedShare: 1.5,
  dislikedShare: -1,
  age: -0.1,
  releaseAge: -0.1,
  repeatRate: 0,
  // The item-to-item models
  peers: 0.8,
  peersLately: 0.6,
  peersOfLatest: 0.6,
  followsLatest: 0.6,
  followsAll: 0.4,
  wordsOfLatest: 0.6,
  wordsOfAll: 0.6,
  // The horizons, by co-engagement and by text
  shortShared: 1,
  shortText: 1.5,
  longShared: 0.8,
  longText: 1.2,
  latestShared: 0.5,
  latestText: 0.5,
  // The item against the user's habits and visits
  eraGap: -0.1,
  fameGap: 0,
  beforeLastVisit: 0,
  sinceLastVisit: 0,
  visitsSinceBorn: 0,
  atLastVisits: 0,
  timesTaken: 0.3,
  takenLately: 0,
  passedOver: -0.4,
  // The user alone, which matters only together with the rest
  idle: 0,
  depth: 0,
  tenure: 0,
  density: 0,
  visits: 0,
  habitEra: 0,
  latestEra: 0,
  habitFame: 0,
  latestFame: 0,
  habitHeat: 0,
  habitLiked: 0,
};
export type Feature = keyof typeof FEATURES;
export const FEATURE_NAMES = Object.keys(FEATURES) as Feature[];
/** From here on, a feature is the same for all of a user's items. */
export const FIRST_HABIT = FEATURE_NAMES.indexOf('idle');
/** Rounded up for the dot products. */
export const ROW = Math.ceil(FEATURE_NAMES.length / 4) * 4;

const TRENDS = [
  'day',
  'days',
  'fortnight',
  'season',
  'year',
  'ever',
  'likedLately',
  'likedYear',
  'regularsLately',
  'regulars',
] as const;
const YEAR = 365.25 * DAY;
// Words are cosines already; the other channels are scaled by their best.
const SCALED = CHANNELS.indexOf('wordsOfLatest');

/** Finds candidates for a visitor, and describes them. What it finds lasts until the next `meet`. */
export class Matcher {
  readonly #neighbours: Neighbours;
  readonly #scales = new Float32Array(STRIDE);

  constructor(readonly scene: Scene) {
    this.#neighbours = new Neighbours(scene);
  }

  meet({ all, latest, hash }: Visitor, eligible: Uint8Array): void {
    this.#neighbours.find(all, latest, this.scene.graph.rowOf(hash));
    const [{ scores }, tops] = [this.#neighbours, new Float32Array(STRIDE)];
    for (let item = 0; item < eligible.length; item++) {
      if (!eligible[item]) continue;
      for (let k = 0, at = item * STRIDE; k < SCALED; k++, at++)
        if (scores[at] > tops[k]) tops[k] = scores[at];
    }
    this.#scales.set(tops.map((top, k) => (k >= SCALED ? 1 : top > 1e-30 ? 1 / top : 0)));
  }

  /** A rough score for every item, by which the candidates are chosen: 0 where it is not eligible. */
  promise({ seen }: Visitor, eligible: Uint8Array): Float32Array {
    const [{ scores }, [a, b, c, d, e], { heat }] = [this.#neighbours, this.#scales, this.scene];
    const promise = new Float32Array(eligible.length);
    for (let item = 0, at = 0; item < eligible.length; item++, at += STRIDE) {
      if (!eligible[item]) continue;
      const shared =
        a * scores[at] + b * scores[at + 1] + c * scores[at + 2] + d * scores[at + 3] + e * scores[at + 4];
      const words = Math.min(1, scores[at + 5] + scores[at + 6] / 2);
      promise[item] = (shared + words + 0.15) * Math.sqrt(heat[item] + 0.003);
    }
    for (const item of seen.keys()) promise[item] += eligible[item];
    return promise;
  }

  /** The most promising items, best first. */
  static candidates(promise: Float32Array, count: number): number[] {
    const top = new TopList(count);
    for (let item = 0; item < promise.length; item++) if (promise[item] > 0) top.offer(item, promise[item]);
    return top.places();
  }

  describe(visitor: Visitor, items: readonly number[]): Matrix {
    const { scene } = this;
    const { history, short, long, latest, visits, seen, passed } = visitor;
    const { counts, born } = scene.trends;
    const [vectors, scores, scales] = [scene.vectors.values, this.#neighbours.scores, this.#scales];
    const trends = TRENDS.map((name) => counts[name]);
    const horizons = [short.vector, long.vector, latest.vector];
    const habits = habitsOf(visitor, scene);
    const about = Object.values(habits);
    const lastVisit = (visits[0] ?? history.at) / 1000;
    const lastVisits = visits.slice(0, 4);
    const table = zeros(items.length, ROW);
    const to = table.values;
    items.forEach((item, row) => {
      let at = row * ROW;
      for (const trend of trends) to[at++] = Math.log(trend[item] + 0.2);
      const [ever, era] = [counts.ever[item], eraOf(scene, item, history.at)];
      to[at++] = Math.sqrt(counts.day[item] / scene.tops.day);
      to[at++] = Math.sqrt(counts.likedLately[item] / scene.tops.likedLately);
      to[at++] = (counts.liked[item] + 5 * scene.usual.liked) / (ever + 5);
      to[at++] = (counts.disliked[item] + 0.5) / (ever + 5);
      to[at++] = Math.log(scene.ageOf(item) + 3);
      to[at++] = era;
      to[at++] = scene.repeatRate(item);
      for (let k = 0; k < CHANNELS.length; k++)
        to[at++] = Math.sqrt(Math.min(4, scores[item * STRIDE + k] * scales[k]));
      for (const horizon of horizons) {
        to[at++] = dotAt(horizon, 0, vectors, item * WIDTH, SHARED_WIDTH);
        to[at++] = dotAt(horizon, SHARED_WIDTH, vectors, item * WIDTH + SHARED_WIDTH, TEXT_WIDTH);
      }
      const before = scene.graph.countOf(item, lastVisit);
      to[at++] = Math.abs(era - habits.latestEra);
      to[at++] = Math.abs(Math.log(ever + 1) - habits.latestFame);
      to[at++] = Math.log(before + 0.5);
      to[at++] = Math.log(scene.graph.countOf(item) - before + 0.5);
      to[at++] = Math.log1p(countAfter(visits, born[item]));
      let missed = 0;
      for (const visit of lastVisits) missed += heatAt(scene, item, visit);
      to[at++] = Math.log(missed + 0.5);
      const own = seen.get(item);
      to[at++] = Math.log1p(own?.count ?? 0);
      to[at++] = own?.last ? 0.5 ** ((history.at - own.last.time) / DAY / 30) : 0;
      to[at++] = Math.log1p(Math.max(0, passed.get(item) ?? 0));
      for (const habit of about) to[at++] = habit;
    });
    return table;
  }
}

/** The log of an item's age in years at a time: since its release if that is known, or else since it arrived. */
function eraOf({ shelf, trends }: Scene, item: number, time: number): number {
  const { year } = shelf.items[item];
  const age = year === undefined ? (time - trends.born[item]) / YEAR : 1970 + time / YEAR - year;
  return Math.log(Math.max(0, age) + 0.5);
}

/** The item's links in the week up to a time. */
const heatAt = ({ graph }: Scene, item: number, time: number) =>
  graph.countOf(item, time / 1000) - graph.countOf(item, (time - 7 * DAY) / 1000);

/** Of times that fall, how many are after one. */
function countAfter(times: readonly number[], time: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] > time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** How active the user is, and whether they go for the new or the old, the famous or the obscure. */
export function habitsOf({ history, all, latest, visits }: Visitor, scene: Scene) {
  const { responses, at, joined } = history;
  const typical = ({ signals, weights }: Visitor['all'], of: (item: number, time: number) => number) => {
    let [total, weight] = [0, 1e-9];
    for (let n = Math.max(0, signals.length - 150); n < signals.length; n++) {
      total += Math.abs(weights[n]) * of(signals[n].item, signals[n].time);
      weight += Math.abs(weights[n]);
    }
    return total / weight;
  };
  const era = (item: number, time: number) => eraOf(scene, item, time);
  const fame = (item: number) => Math.log(scene.trends.counts.ever[item] + 1);
  return {
    idle: Math.log((at - (visits[0] ?? at)) / DAY + 1),
    depth: Math.log1p(responses.length),
    tenure: Math.log((at - joined) / DAY + 1),
    density: Math.log1p(responses.length - 1 - responses.findLastIndex(({ time }) => at - time > 30 * DAY)),
    visits: Math.log1p(visits.length),
    habitEra: typical(all, era),
    latestEra: typical(latest, era),
    habitFame: typical(all, fame),
    latestFame: typical(latest, fame),
    habitHeat: typical(all, (item, time) => Math.log(heatAt(scene, item, time - 1000) + 1)),
    habitLiked: (all.signals.filter(({ liked }) => liked).length + 1) / (all.signals.length + 2),
  };
}
