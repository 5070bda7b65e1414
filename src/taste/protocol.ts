import { DAY } from '../base/calendar.js';
import { hashString, salt } from '../stats/hash.js';
import { topOf } from '../stats/top-list.js';
import { quantile } from '../stats/vector.js';
import type { EventLog } from './event-log.js';
import type { Graph } from './graph.js';
import { historyOf } from './history.js';
import { LIKED, type Links } from './links.js';
import type { Shelf } from './shelf.js';
import type { Rules } from './signal-types.js';

export const TOP = 10;
export const FEWEST_LIKES = 5;
const MOST_CASES = 2000;

/** A user with enough of a past, and the unseen items that they liked in the window after a cut. */
export interface Case {
  user: string;
  wanted: Set<number>;
}

/** A window apart, counted back from the end to when a fifth of the events were in; two apart past 100 cuts. */
export function cutsOf({ times }: Links, last: number, window: number): number[] {
  const [start, latest] = [1000 * quantile(times, 0.2), Math.floor(last / DAY) * DAY - window];
  const step = latest - start <= 100 * window ? window : 2 * window;
  const cuts: number[] = [];
  for (let cut = latest; cut > start; cut -= step) cuts.unshift(cut);
  return cuts;
}

/** Each cut's cases, or a sample of them where there are very many. */
export function casesAt(
  cuts: readonly number[],
  window: number,
  log: EventLog,
  shelf: Shelf,
  rules: Rules,
): Case[][] {
  const cases = cuts.map((): Case[] => []);
  for (const user of log.users()) {
    const { responses } = historyOf(log.eventsOf(user), log.last, shelf, rules);
    const [seen, liked] = [new Set<number>(), new Set<number>()];
    let next = 0;
    cuts.forEach((cut, at) => {
      for (; responses[next]?.time < cut; next++) {
        seen.add(responses[next].item);
        if (responses[next].liked) liked.add(responses[next].item);
      }
      if (liked.size < FEWEST_LIKES) return;
      const wanted = new Set<number>();
      for (let n = next; responses[n]?.time < cut + window; n++)
        if (responses[n].liked && !seen.has(responses[n].item)) wanted.add(responses[n].item);
      if (wanted.size > 0) cases[at].push({ user, wanted });
    });
  }
  return cases.map((all, at) =>
    topOf(
      all.map(({ user }) => salt(hashString(user), at)),
      MOST_CASES,
    ).map((place) => all[place]),
  );
}

const discount = (place: number) => 1 / Math.log2(place + 2);

/** NDCG and precision of a list's first ten. */
export function marksOf(items: readonly number[], { wanted }: Case): { ndcg: number; precision: number } {
  let [gain, ideal, hits] = [0, 0, 0];
  for (let place = 0; place < TOP; place++) {
    if (place < wanted.size) ideal += discount(place);
    if (!wanted.has(items[place])) continue;
    gain += discount(place);
    hits++;
  }
  return { ndcg: gain / ideal, precision: hits / TOP };
}

export const POPULAR_HALF_LIVES = [1, 3, 7, 14, 30, 90, 180, 365, 730];

/** Each item's likes, faded at each of those half-lives. It is moved forward with a graph. */
export class RecentLikes {
  readonly counts: Float64Array[];
  #at = 0;
  #links = 0;

  constructor(items: number) {
    this.counts = POPULAR_HALF_LIVES.map(() => new Float64Array(items));
  }

  advance({ links, byTime, size }: Graph, at: number): void {
    POPULAR_HALF_LIVES.forEach((days, k) => {
      const left = (time: number) => Math.exp(((time - at) / DAY / days) * Math.LN2);
      const [counts, kept] = [this.counts[k], left(this.#at)];
      counts.set(counts.map((count) => count * kept));
      for (const link of byTime.subarray(this.#links, size))
        if (links.kinds[link] >= LIKED) counts[links.items[link]] += left(links.times[link] * 1000);
    });
    [this.#at, this.#links] = [at, size];
  }
}
