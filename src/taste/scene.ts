import { DAY } from '../base/calendar.js';
import type { Matrix } from '../stats/matrix.js';
import { TopList } from '../stats/top-list.js';
import { sum } from '../stats/vector.js';
import { type Genres, genresOf } from './genres.js';
import { type ByItem, Graph } from './graph.js';
import { fitVectors, type ItemVectors } from './item-vectors.js';
import type { Links } from './links.js';
import type { Shelf } from './shelf.js';
import { Trends } from './trends.js';

// Vectors change slowly, so they are refitted only when the links have grown by this much.
const GROWTH = 1.15;
// The share of an item's takers that must have come back for it, with the usual item's share worth so many of them.
const [BOUGHT_AGAIN, PRIOR_TAKERS] = [0.1, 2];
const MOST_FRESH = 500;
const PACES = ['days', 'likedLately', 'regularsLately', 'likedYear', 'liked'] as const;
const YEAR = 365.25 * DAY;

export const ERAS = 10;
export const eraBand = (era: number) => Math.min(ERAS - 1, Math.floor((era + 0.7) * 2));

interface SavedScene {
  at: number;
  byItem: ByItem;
  trends: Pick<Trends, 'counts' | 'born' | 'step'>;
  fitted: ItemVectors;
}

/** What everyone's events say of the items at one moment. It can be moved forward, and never sees past itself. */
export class Scene {
  at = Number.NEGATIVE_INFINITY;
  readonly graph: Graph;
  readonly trends: Trends;
  /** From 0 to 1: a blend of the trends, for choosing candidates. */
  readonly heat: Float32Array;
  /** The newest of the items with hardly any events. */
  fresh: number[] = [];
  /** The items that are dated later. */
  unreleased: number[] = [];
  /** The shares of links that are likes, of the usual item's likes that were repeated, and of likes by genre and age. */
  usual = { liked: 0, again: 0, genres: new Float64Array(), eras: new Float64Array() };
  #fitted?: ItemVectors & { links: number };
  #genres?: Genres;

  constructor(
    readonly shelf: Shelf,
    links: Links,
    saved?: SavedScene,
  ) {
    this.graph = new Graph(links, shelf.size, saved?.byItem);
    this.trends = new Trends(shelf, saved?.trends);
    this.heat = new Float32Array(shelf.size);
    this.#fitted = saved && { ...saved.fitted, links: links.items.length };
    if (saved) this.advance(saved.at);
  }

  /** What takes long to work out, for a scene that has all its links in view. */
  saved(): SavedScene {
    return { at: this.at, byItem: this.graph.byItem, trends: { ...this.trends }, fitted: this.fitted };
  }

  get fitted(): ItemVectors {
    const { size } = this.graph;
    if (!this.#fitted || size > GROWTH * this.#fitted.links) {
      this.#fitted = { ...fitVectors(this.shelf, this.graph, this.#fitted?.basis), links: size };
      this.#genres = undefined;
    }
    return this.#fitted;
  }

  get vectors(): Matrix {
    return this.fitted.vectors;
  }

  get genres(): Genres {
    const { vectors } = this;
    this.#genres ??= genresOf(this.shelf, vectors, this.trends.counts.ever);
    return this.#genres;
  }

  advance(at: number): this {
    const { trends, graph, heat, shelf } = this;
    this.at = at;
    trends.advance(at, graph, graph.advance(at));
    heat.fill(0);
    for (const name of PACES) {
      const [counts, scale] = [trends.counts[name], 1 / PACES.length / (trends.tops[name] + 1e-9)];
      for (let item = 0; item < heat.length; item++) heat[item] += counts[item] * scale;
    }
    const [fresh, year] = [new TopList(MOST_FRESH), 1970 + at / YEAR];
    this.unreleased = [];
    for (let item = 0; item < heat.length; item++) {
      if (trends.born[item] > at && trends.born[item] < Number.POSITIVE_INFINITY) this.unreleased.push(item);
      if (!this.isFresh(item) || !shelf.shown[item]) continue;
      const [born, released] = [trends.born[item], shelf.items[item].year ?? year];
      if (born < Number.POSITIVE_INFINITY) fresh.offer(item, at - Math.abs(at - born));
      else if (released <= year)
        fresh.offer(item, at - (Math.floor(year) - Math.floor(released) + 0.1) * YEAR);
    }
    this.fresh = fresh.places();
    this.usual = this.#usual();
    return this;
  }

  isFresh(item: number): boolean {
    return this.graph.countOf(item) < 2;
  }

  /** The share of an item's takers who came back for it on a later day. */
  repeatRate(item: number): number {
    const { again, liked } = this.trends.counts;
    return (again[item] + PRIOR_TAKERS * this.usual.again) / (liked[item] + PRIOR_TAKERS);
  }

  isBoughtAgain(item: number): boolean {
    return this.repeatRate(item) >= BOUGHT_AGAIN;
  }

  /** Days since it was added or first taken up. One that is neither is new. */
  ageOf(item: number): number {
    return Math.max(0, (this.at - this.trends.born[item]) / DAY);
  }

  /** The log of an item's age in years at a time: since its release if that is known, or else since it arrived. */
  eraOf(item: number, time: number): number {
    const { year } = this.shelf.items[item];
    const age = year === undefined ? (time - this.trends.born[item]) / YEAR : 1970 + time / YEAR - year;
    return Math.log(Math.max(0, age) + 0.5);
  }

  /** The log of its takers, over those of the best-known item. */
  fameOf(item: number): number {
    return Math.log((this.trends.counts.ever[item] + 1) / (this.trends.tops.ever + 1));
  }

  #usual(): Scene['usual'] {
    const { likedYear, liked, ever, again } = this.trends.counts;
    const [genres, eras] = [new Float64Array(this.shelf.genreNames.length), new Float64Array(ERAS)];
    let [repeats, items] = [0, 0];
    for (let item = 0; item < liked.length; item++) {
      if (liked[item] === 0) continue;
      repeats += again[item] / liked[item];
      items++;
      for (const genre of this.shelf.genres[item]) genres[genre] += likedYear[item];
      eras[eraBand(this.eraOf(item, this.at))] += likedYear[item];
    }
    const total = sum(likedYear) + 1e-9;
    return {
      liked: sum(liked) / (sum(ever) || 1),
      again: repeats / (items || 1),
      genres: genres.map((own) => own / total + 0.002),
      eras: eras.map((own) => own / total + 0.01),
    };
  }
}
