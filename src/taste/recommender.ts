import { DAY } from '../base/calendar.js';
import type { TasteEvent } from '../base/taste-event.js';
import { hashString, salt } from '../stats/hash.js';
import { dotAt } from '../stats/subspace.js';
import { topOf } from '../stats/top-list.js';
import { Audiences } from './audiences.js';
import { confidenceOf } from './confidence.js';
import { eligibleFor, type Limits } from './eligibility.js';
import { historyOf } from './history.js';
import { WIDTH } from './item-vectors.js';
import { CANDIDATES, Matcher } from './matcher.js';
import type { TasteModel } from './model.js';
import { certain } from './odds.js';
import { type Plan, planSlate, type Ranked } from './plan-slate.js';
import { planWelcome } from './plan-welcome.js';
import { averaged, faded } from './profile.js';
import { LIKENESS, type Ranker, scoresOf } from './ranker.js';
import type { Scene } from './scene.js';
import type { Rules } from './signal-types.js';
import { type Visitor, visitorOf } from './visitor.js';

/** `slate` is what is served. The rest are for comparison: the ranker's own list, and two simple baselines. */
export type Policy = 'slate' | 'ranker' | 'popular' | 'average';

export interface Manner extends Rules {
  holdout: number;
  confidence: 'fitted' | 'plain';
  adjacent: readonly (readonly string[])[];
}

export interface Wish extends Limits {
  size: number;
  policy: Policy;
  /** A first-time user's answers to the quiz. */
  genres?: readonly string[];
}

const AVERAGE_DAYS = 90;

/** Ranks and plans slates on one scene. It draws nothing, and keeps nothing of a user. */
export class Recommender {
  readonly #matcher: Matcher;
  #audiences?: { at: number; made: Audiences };

  constructor(
    readonly scene: Scene,
    readonly manner: Manner,
  ) {
    this.#matcher = new Matcher(scene);
  }

  get audiences(): Audiences {
    if (this.#audiences?.at !== this.scene.at)
      this.#audiences = { at: this.scene.at, made: new Audiences(this.scene, this.manner.adjacent) };
    return this.#audiences.made;
  }

  /** `events` are in order, as `inOrder` leaves them. */
  visitor(user: string, events: readonly TasteEvent[], at: number): Visitor {
    const { scene } = this;
    return visitorOf(historyOf(events, at, scene.shelf, this.manner), scene, hashString(user));
  }

  confidence(visitor: Visitor, model: TasteModel): number {
    return confidenceOf(
      visitor,
      this.scene,
      this.manner.confidence === 'plain' ? undefined : model.confidence,
    );
  }

  plan(visitor: Visitor, model: TasteModel, wish: Wish): Plan & { confidence: number; quiz?: string[] } {
    const { scene } = this;
    const { size, policy } = wish;
    const { responses, quiz, at } = visitor.history;
    const eligible = eligibleFor(visitor, scene, wish);
    const confidence = this.confidence(visitor, model);
    const listed = (items: number[]) => ({
      odds: certain(items),
      sources: items.map(() => (policy === 'popular' ? ('popular' as const) : ('personal' as const))),
      confidence,
    });
    if (policy === 'popular')
      return listed(topOf(scene.trends.counts.likedLately, size, (item) => eligible[item] > 0));
    const occasion = () => ({ scene, audiences: this.audiences, visitor, eligible, size });
    if (responses.length === 0)
      return { ...planWelcome(occasion(), [...quiz, ...(wish.genres ?? [])]), confidence };
    if (policy === 'average') {
      const { vector } = averaged(
        faded(responses, at, () => AVERAGE_DAYS),
        scene.vectors,
      );
      return listed(this.#nearest(vector, size, eligible, 0.25));
    }
    const rank = (also: number[]) =>
      this.#rank(visitor, model.ranker, eligible, Math.max(CANDIDATES, 3 * size), also);
    if (policy === 'ranker')
      return listed(
        rank([])
          .slice(0, size)
          .map(({ item }) => item),
      );
    // The same all day for a user, so that it is part of the situation and no part of the draw.
    const dither = salt(visitor.hash, Math.floor(at / DAY)) / 2 ** 53;
    return {
      ...planSlate(occasion(), { confidence, dither, holdout: this.manner.holdout }, rank),
      confidence,
    };
  }

  /** The eligible ones of a caller's items, best first. */
  rerank(visitor: Visitor, model: TasteModel, items: readonly number[], limits: Limits): Ranked[] {
    const eligible = eligibleFor(visitor, this.scene, limits);
    return this.#rank(
      visitor,
      model.ranker,
      eligible,
      0,
      items.filter((item) => eligible[item]),
    );
  }

  /** What goes with an item or a basket, for nobody in particular. */
  similar(basket: readonly number[], at: number, size: number, limits: Limits) {
    const events = basket.map((item) => ({ item: this.scene.shelf.items[item].id, time: at, type: 'like' }));
    const visitor = visitorOf(
      historyOf(events, at, this.scene.shelf, { ...this.manner, weights: {} }),
      this.scene,
      -1,
    );
    const eligible = eligibleFor(visitor, this.scene, limits);
    const nearest = this.#nearest(visitor.short.vector, 3 * size, eligible, 0);
    return { visitor, ranked: this.#rank(visitor, LIKENESS, eligible, CANDIDATES, nearest).slice(0, size) };
  }

  #rank(
    visitor: Visitor,
    ranker: Ranker,
    eligible: Uint8Array,
    promising: number,
    also: readonly number[],
  ): Ranked[] {
    const matcher = this.#matcher;
    matcher.meet(visitor, eligible);
    const found = promising > 0 ? matcher.candidates(visitor, eligible, promising) : [];
    const items = [...new Set([...found, ...also])];
    const scores = scoresOf(ranker, matcher.describe(visitor, items));
    return items
      .map((item, row) => ({ item, score: scores[row] }))
      .sort((a, b) => b.score - a.score || a.item - b.item);
  }

  /** By the cosine, times the item's links to the power `fame`. */
  #nearest(vector: Float32Array, count: number, eligible: Uint8Array, fame: number): number[] {
    const { vectors, graph } = this.scene;
    const scores = Float32Array.from(eligible, (isEligible, item) =>
      isEligible
        ? dotAt(vector, 0, vectors.values, item * WIDTH, WIDTH) *
          (fame ? (graph.countOf(item) + 1) ** fame : 1)
        : Number.NEGATIVE_INFINITY,
    );
    return topOf(scores, count);
  }
}
