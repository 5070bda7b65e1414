import { DAY } from '../base/calendar.js';
import { type Matrix, zeros } from '../stats/matrix.js';
import { dotAt } from '../stats/subspace.js';
import { TopList } from '../stats/top-list.js';
import { ROW } from './features.js';
import { habitsOf, keennessOf, liftsOf } from './habits.js';
import { TEXT_WIDTH } from './item-text.js';
import { SHARED_WIDTH, WIDTH } from './item-vectors.js';
import { CHANNELS, Neighbours, STRIDE } from './neighbours.js';
import { currentTaste } from './profile.js';
import { eraBand, type Scene } from './scene.js';
import type { Visitor } from './visitor.js';

/** How many of the most promising items the ranker orders. More would turn its fit away from the top. */
export const CANDIDATES = 120;
const FRESH = 6;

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
const HEATS = ['day', 'likedLately', 'regularsLately'] as const;

/** Finds a visitor's candidates, and gives their features. What it finds lasts until the next `meet`. */
export class Matcher {
  readonly #neighbours: Neighbours;
  readonly #scales = new Float32Array(STRIDE);

  constructor(readonly scene: Scene) {
    this.#neighbours = new Neighbours(scene);
  }

  meet({ all, latest, hash, seen }: Visitor, eligible: Uint8Array): void {
    const barred = [...seen.keys()].filter((item) => !eligible[item]);
    this.#neighbours.find(all, latest, this.scene.graph.rowOf(hash), barred);
    this.#scales.set(this.#neighbours.tops.map((top) => (top > 1e-30 ? 1 / top : 0)));
  }

  /** The most promising items by a rough score, best first, and then the fresh ones nearest to the user's taste. */
  candidates(visitor: Visitor, eligible: Uint8Array, count = CANDIDATES): number[] {
    const { fresh, vectors } = this.scene;
    const promising = mostPromising(this.#neighbours.scores, this.#scales, this.scene.heat, eligible, count);
    const [taste, nearest] = [currentTaste(visitor, 0.5), new TopList(FRESH)];
    for (const item of fresh)
      if (eligible[item]) nearest.offer(item, dotAt(taste, 0, vectors.values, item * WIDTH, WIDTH));
    const again = [...visitor.seen.keys()].filter((item) => eligible[item]).slice(-count);
    return [...new Set([...promising, ...again, ...nearest.places()])];
  }

  /** A row for each item, in the order of `FEATURES`. */
  describe(visitor: Visitor, items: readonly number[]): Matrix {
    const { scene } = this;
    const { graph, shelf } = scene;
    const { history, short, long, latest, visits, seen, passed } = visitor;
    const { counts, born, tops } = scene.trends;
    const [vectors, scores, scales] = [scene.vectors.values, this.#neighbours.scores, this.#scales];
    const trends = TRENDS.map((name) => counts[name]);
    const horizons = [short.vector, long.vector, latest.vector, keennessOf(visitor, scene)];
    const [habits, lifts] = [habitsOf(visitor, scene), liftsOf(visitor, scene)];
    const [about, lastVisits] = [Object.values(habits), visits.slice(0, 4)];
    const table = zeros(items.length, ROW);
    const to = table.values;
    items.forEach((item, row) => {
      let at = row * ROW;
      const era = scene.eraOf(item, history.at);
      for (const trend of trends) to[at++] = Math.log(trend[item] + 0.2);
      for (const name of HEATS) to[at++] = Math.sqrt(counts[name][item] / (tops[name] + 1));
      to[at++] = (counts.liked[item] + 5 * scene.usual.liked) / (counts.ever[item] + 5);
      to[at++] = (counts.disliked[item] + 0.5) / (counts.ever[item] + 5);
      to[at++] = Math.log(scene.ageOf(item) + 3);
      to[at++] = era;
      to[at++] = Number(scene.isFresh(item));
      to[at++] = scene.repeatRate(item);
      for (let k = 0; k < CHANNELS.length; k++)
        to[at++] = Math.sqrt(Math.min(4, scores[item * STRIDE + k] * scales[k]));
      for (const horizon of horizons) {
        to[at++] = dotAt(horizon, 0, vectors, item * WIDTH, SHARED_WIDTH);
        to[at++] = dotAt(horizon, SHARED_WIDTH, vectors, item * WIDTH + SHARED_WIDTH, TEXT_WIDTH);
      }
      const ofGenres = shelf.genres[item].map((genre) => lifts.genres[genre]);
      to[at++] = ofGenres.reduce((total, lift) => total + lift / ofGenres.length, 0);
      to[at++] = ofGenres.length && Math.min(...ofGenres);
      to[at++] = lifts.eras[eraBand(era)];
      to[at++] = Math.abs(era - habits.latestEra);
      to[at++] = Math.abs(scene.fameOf(item) - habits.latestFame);
      const before = graph.countOf(item, visits[0] ?? history.at);
      to[at++] = Math.log(before + 0.5);
      to[at++] = Math.log(graph.countOf(item) - before + 0.5);
      to[at++] = Math.log1p(countAfter(visits, born[item]));
      to[at++] = Math.log(lastVisits.reduce((total, visit) => total + graph.weekOf(item, visit), 0.5));
      const own = seen.get(item);
      to[at++] = Math.log1p(own?.count ?? 0);
      to[at++] = own?.last ? 0.5 ** ((history.at - own.last.time) / DAY / 30) : 0;
      to[at++] = Math.log1p(Math.max(0, passed.get(item) ?? 0));
      for (const habit of about) to[at++] = habit;
    });
    return table;
  }
}

/** The one pass over every item, so it is written out for the seven channels. */
function mostPromising(
  scores: Float32Array,
  scales: Float32Array,
  heat: Float32Array,
  eligible: Uint8Array,
  count: number,
): number[] {
  const top = new TopList(count);
  let least = 0;
  for (let item = 0, at = 0; item < eligible.length; item++, at += STRIDE) {
    const peers = scales[0] * scores[at] + scales[1] * scores[at + 1] + scales[2] * scores[at + 2];
    const follows = scales[3] * scores[at + 3] + scales[4] * scores[at + 4];
    const words = scores[at + 5] + scores[at + 6] / 2;
    const personal = 0.15 + peers + follows + Math.min(words, 1);
    const promise = personal * personal * (heat[item] + 0.003);
    if (!(promise > least && eligible[item])) continue;
    top.offer(item, promise);
    least = top.least;
  }
  return top.places();
}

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
