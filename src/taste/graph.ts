import { DAY } from '../base/calendar.js';
import { countingOrder, risingOrder } from '../stats/counting-order.js';
import { type Links, secondsOf } from './links.js';

/** Each item's links in time order: those of item `i` are `order` from `starts[i]` up to `starts[i + 1]`. */
export type ByItem = ReturnType<typeof countingOrder>;

/** The links from both ends, as far as a moment that only moves forward. Nothing later can be seen. */
export class Graph {
  /** The user of each link. */
  readonly users: Int32Array;
  readonly byItem: ByItem;
  /** In the order of `byItem`, so that reading an item's takers touches memory in one place: 4 × user + kind, and the time. */
  readonly takers: Int32Array;
  readonly takenAt: Uint32Array;
  /** Where each item's and each user's links end, so far. */
  readonly itemEnds: Int32Array;
  readonly userEnds: Int32Array;
  readonly byTime: Int32Array;
  /** How many links can be seen. */
  size: number;
  readonly #rows: Map<number, number>;

  /** Given the `byItem` of an earlier graph of the same links, it starts with all of them in view. */
  constructor(
    readonly links: Links,
    items: number,
    byItem?: ByItem,
  ) {
    const { starts, hashes, kinds, times } = links;
    const users = new Int32Array(times.length);
    for (let user = 0; user < hashes.length; user++) users.fill(user, starts[user], starts[user + 1]);
    this.users = users;
    this.byTime = byItem ? new Int32Array() : risingOrder(times);
    this.byItem = byItem ?? countingOrder(links.items, items, this.byTime);
    const { order } = this.byItem;
    const [takers, takenAt] = [new Int32Array(order.length), new Uint32Array(order.length)];
    for (let at = 0; at < order.length; at++) {
      takers[at] = 4 * users[order[at]] + kinds[order[at]];
      takenAt[at] = times[order[at]];
    }
    [this.takers, this.takenAt] = [takers, takenAt];
    const ends = (all: Int32Array) => (byItem ? all.slice(1) : all.slice(0, -1));
    [this.itemEnds, this.userEnds] = [ends(this.byItem.starts), ends(starts)];
    this.size = byItem ? times.length : 0;
    this.#rows = new Map(Array.from(hashes, (hash, row) => [hash, row]));
  }

  /** -1 for a user with no links. */
  rowOf(hash: number): number {
    return this.#rows.get(hash) ?? -1;
  }

  /** Returns the links that have come into view, in time order. */
  advance(at: number): Int32Array {
    const { items, times } = this.links;
    const [from, until] = [this.size, secondsOf(at)];
    for (; this.size < times.length && times[this.byTime[this.size]] <= until; this.size++) {
      const link = this.byTime[this.size];
      this.itemEnds[items[link]]++;
      this.userEnds[this.users[link]]++;
    }
    return this.byTime.subarray(from, this.size);
  }

  /** Where an item's latest few links start, in the order of `byItem`. */
  latestFrom(item: number, most: number): number {
    return Math.max(this.byItem.starts[item], this.itemEnds[item] - most);
  }

  /** How many links an item has, or had at an earlier time. */
  countOf(item: number, time?: number): number {
    const start = this.byItem.starts[item];
    let low = start;
    let high = this.itemEnds[item];
    if (time === undefined) return high - low;
    const seconds = time / 1000;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.takenAt[middle] <= seconds) low = middle + 1;
      else high = middle;
    }
    return low - start;
  }

  /** An item's links in the week up to a time. */
  weekOf(item: number, time: number): number {
    return this.countOf(item, time) - this.countOf(item, time - 7 * DAY);
  }
}
