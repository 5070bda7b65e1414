import { hashString, salt } from '../stats/hash.js';
import { IntList } from '../stats/int-list.js';
import { KeyIndex } from '../stats/key-index.js';
import { canonical } from '../text/canonical.js';

/**
 * Gives each row a place in a random order that depends on the seed and the texts alone. The first n rows
 * in that order are a simple random sample for every n, however the file was sorted.
 */
export class RandomOrder {
  /** A hash of all the texts so far, in any order. */
  digest = 0;
  readonly #texts = new KeyIndex();
  readonly #repeats = new IntList();

  constructor(readonly seed: number) {}

  /** Each repeat of a text gets a place of its own: repeats are traffic too. */
  place(text: string): number {
    const hash = hashString(canonical(text));
    const known = this.#texts.add(hash | 0);
    if (known === this.#repeats.length) this.#repeats.push(0);
    this.digest = (this.digest + (hash >>> 0)) >>> 0;
    return salt(salt(hash, this.seed), this.#repeats.items[known]++);
  }
}

/** All of some rows, in the seed's random order. */
export function inRandomOrder<Row extends { text: string }>(rows: readonly Row[], seed: number): Row[] {
  const order = new RandomOrder(seed);
  const placed = rows.map((row) => ({ row, place: order.place(row.text) }));
  return placed.sort((a, b) => a.place - b.place).map(({ row }) => row);
}
