import { DAY } from '../base/calendar.js';
import { argmax } from '../stats/vector.js';
import type { Graph } from './graph.js';
import { cohortOf } from './history.js';
import { AGAIN, DISLIKED, LIKED } from './links.js';
import type { Shelf } from './shelf.js';

/** Each item's decayed counts: what is counted, and its half-life in days. */
const COUNTS = {
  day: ['all', 1],
  days: ['all', 4],
  fortnight: ['all', 14],
  season: ['all', 60],
  year: ['all', 365],
  ever: ['all', Number.POSITIVE_INFINITY],
  likedLately: ['liked', 14],
  likedYear: ['liked', 365],
  liked: ['liked', Number.POSITIVE_INFINITY],
  disliked: ['disliked', Number.POSITIVE_INFINITY],
  // A user's first day is spent on old favourites, and says little of what regulars will do.
  regularsLately: ['regulars', 30],
  regulars: ['regulars', 730],
  again: ['again', Number.POSITIVE_INFINITY],
  cohort0: ['cohort0', 30],
  cohort1: ['cohort1', 30],
  cohort2: ['cohort2', 30],
} as const;
export type Count = keyof typeof COUNTS;

const NAMES = Object.keys(COUNTS) as Count[];
const STEPS_A_DAY = 8;

/** How much each item is being taken up, at several paces. */
export class Trends {
  readonly counts: Record<Count, Float32Array>;
  /** When each item was added, or else first taken up. Infinite until then. */
  readonly born: Float64Array;
  /** The highest of each count. */
  readonly tops = {} as Record<Count, number>;
  /** The moment that the counts are faded to. */
  step: number;

  constructor(shelf: Shelf, saved?: Pick<Trends, 'counts' | 'born' | 'step'>) {
    this.step = saved?.step ?? 0;
    this.counts =
      saved?.counts ??
      (Object.fromEntries(NAMES.map((name) => [name, new Float32Array(shelf.size)])) as never);
    this.born =
      saved?.born ?? Float64Array.from(shelf.items, ({ added }) => added ?? Number.POSITIVE_INFINITY);
  }

  advance(at: number, { links, users }: Graph, arrived: Int32Array): void {
    const { items, times, kinds, joined } = links;
    const now = Math.floor((at / DAY) * STEPS_A_DAY);
    const fading = (name: Count, since: number) => 0.5 ** ((now - since) / STEPS_A_DAY / COUNTS[name][1]);
    for (const name of NAMES) {
      const [counts, left] = [this.counts[name], fading(name, this.step)];
      if (left < 1) for (let item = 0; item < counts.length; item++) counts[item] *= left;
    }
    this.step = now;
    const groups = (what: string) =>
      NAMES.filter((name) => COUNTS[name][0] === what).map((name) => ({
        name,
        counts: this.counts[name],
        worth: 0,
      }));
    const [all, liked, disliked, regulars, again] = ['all', 'liked', 'disliked', 'regulars', 'again'].map(
      groups,
    );
    const cohorts = ['cohort0', 'cohort1', 'cohort2'].map(groups);
    const every = [all, liked, disliked, regulars, again, ...cohorts].flat();
    const add = (group: typeof all, item: number) => {
      for (const { counts, worth } of group) counts[item] += worth;
    };
    let step = -1;
    for (const link of arrived) {
      const [item, kind, time] = [items[link], kinds[link], times[link] * 1000];
      const own = Math.floor((time / DAY) * STEPS_A_DAY);
      if (own !== step) for (const count of every) count.worth = fading(count.name, own);
      step = own;
      this.born[item] = Math.min(this.born[item], time);
      const tenure = time - joined[users[link]] * 1000;
      add(kind === AGAIN ? again : all, item);
      if (kind === DISLIKED) add(disliked, item);
      if (kind === LIKED) add(liked, item);
      if (kind >= LIKED) add(cohorts[cohortOf(tenure)], item);
      if (kind !== AGAIN && tenure > DAY) add(regulars, item);
    }
    for (const name of NAMES) this.tops[name] = this.counts[name][argmax(this.counts[name])] ?? 0;
  }
}
