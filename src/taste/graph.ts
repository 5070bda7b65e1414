import { DAY } from '../base/calendar.js';
import { countingOrder, risingOrder } from '../stats/counting-order.js';
import { type Links, secondsOf } from './links.js';

/** The links from both ends, as far as a moment that only moves forward. Nothing later can be seen. */
export class Graph {
  /** The user of each link. */
  readonly users: Int32Array;
  /** Each item's links in time order are `byItem` from `itemStarts` up to `itemEnds`. */
  readonly byItem: Int32Array;
  readonly itemStarts: Int32Array;
  readonly itemEnds: Int32Array;
  readonly userEnds: Int32Array;
  /** How many links can be seen. */
  size = 0;
  readonly byTime: Int32Array;
  readonly #rows: Map<number, number>;

  constructor(
    readonly links: Links,
    items: number,
  ) {
    const { starts, hashes } = links;
    this.users = new Int32Array(links.items.length);
    for (let user = 0; user < hashes.length; user++) this.users.fill(user, starts[user], starts[user + 1]);
    this.byTime = risingOrder(links.times);
    ({ starts: this.itemStarts, order: this.byItem } = countingOrder(links.items, items, this.byTime));
    this.itemEnds = this.itemStarts.slice(0, -1);
    this.userEnds = starts.slice(0, -1);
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
    for (; times[this.byTime[this.size]] <= until; this.size++) {
      const link = this.byTime[this.size];
      this.itemEnds[items[link]]++;
      this.userEnds[this.users[link]]++;
    }
    return this.byTime.subarray(from, this.size);
  }

  /** How many links an item has, or had at an earlier time. */
  countOf(item: number, time?: number): number {
    const start = this.itemStarts[item];
    let low = start;
    let high = this.itemEnds[item];
    if (time === undefined) return high - low;
    const seconds = time / 1000;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.links.times[this.byItem[middle]] <= seconds) low = middle + 1;
      else high = middle;
    }
    return low - start;
  }

  /** An item's links in the week up to a time. */
  weekOf(item: number, time: number): number {
    return this.countOf(item, time) - this.countOf(item, time - 7 * DAY);
  }
}
