import { DAY } from '../base/calendar.js';
import type { Matrix } from '../stats/matrix.js';
import { argmax, sum } from '../stats/vector.js';
import { type Genres, genresOf } from './genres.js';
import { Graph } from './graph.js';
import { fitVectors, type ItemVectors } from './item-vectors.js';
import type { Links } from './links.js';
import type { Shelf } from './shelf.js';
import { Trends } from './trends.js';

// Vectors change slowly, so they are refitted only when the links have grown by this much.
const GROWTH = 1.08;
// The share of an item's takers that must have come back for it, with the catalogue's share worth so many of them.
const [BOUGHT_AGAIN, PRIOR_TAKERS] = [0.1, 5];

/** What everyone's events say of the items at one moment. It can be moved forward, and never sees past itself. */
export class Scene {
  at = Number.NEGATIVE_INFINITY;
  readonly graph: Graph;
  readonly trends: Trends;
  /** From 0 to 1: a blend of the trends, for choosing candidates. */
  readonly heat: Float32Array;
  /** The shares of all links that are likes, and of all likes that were repeated. */
  usual = { liked: 0, again: 0 };
  /** The highest of two counts. */
  tops = { day: 1, likedLately: 1 };
  #fitted?: ItemVectors & { links: number };
  #genres?: Genres;

  constructor(
    readonly shelf: Shelf,
    links: Links,
    fitted?: ItemVectors,
  ) {
    this.graph = new Graph(links, shelf.size);
    this.trends = new Trends(shelf);
    this.heat = new Float32Array(shelf.size);
    this.#fitted = fitted && { ...fitted, links: links.items.length };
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
    this.at = at;
    this.trends.advance(at, this.graph, this.graph.advance(at));
    const { day, days, likedLately, regularsLately, likedYear, liked, ever, again } = this.trends.counts;
    const paces = [days, likedLately, regularsLately, likedYear, liked];
    this.heat.fill(0);
    for (const counts of paces) {
      const top = counts[argmax(counts)] + 1e-9;
      for (let item = 0; item < counts.length; item++) this.heat[item] += counts[item] / top / paces.length;
    }
    this.tops = { day: day[argmax(day)] + 1, likedLately: likedLately[argmax(likedLately)] + 1 };
    const [links, likes, repeats] = [ever, liked, again].map(sum);
    this.usual = { liked: likes / (links || 1), again: repeats / (likes || 1) };
    return this;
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
}
