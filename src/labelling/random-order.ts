import type { TextRow } from '../base/text-row.js';
import { hashString, salt } from '../stats/hash.js';
import { IntList } from '../stats/int-list.js';
import { KeyIndex } from '../stats/key-index.js';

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

/** A text without what saving a file may change: the spaces, line ends and composition of accents. */
export function canonical(text: string): string {
  const tidy = /\s\s|[^\S ]/.test(text) ? text.replace(/\s+/g, ' ') : text;
  return tidy.trim().normalize();
}

export interface SampleLimits {
  rows: number;
  characters: number;
}

/** Keeps the rows with the first places, as many as fit the limits. */
export class FirstRows {
  #kept: { place: number; row: TextRow }[] = [];
  #characters = 0;
  #cutOff = Number.POSITIVE_INFINITY;

  constructor(readonly limits: SampleLimits) {}

  wants(place: number): boolean {
    return place < this.#cutOff;
  }

  add(place: number, row: TextRow): void {
    this.#kept.push({ place, row });
    this.#characters += row.text.length;
    const { rows, characters } = this.limits;
    if (this.#kept.length > rows * 1.25 || this.#characters > characters * 1.25) this.#trim();
  }

  rows(): TextRow[] {
    this.#trim();
    return this.#kept.map(({ row }) => row);
  }

  #trim(): void {
    this.#kept.sort((a, b) => a.place - b.place);
    this.#characters = 0;
    for (const [index, { place, row }] of this.#kept.entries()) {
      if (index === this.limits.rows || this.#characters > this.limits.characters) {
        this.#cutOff = place;
        this.#kept.length = index;
        return;
      }
      this.#characters += row.text.length;
    }
  }
}
