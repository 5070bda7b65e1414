import type { TextRow } from '../base/text-row.js';

// A sample stops at either, which keeps a check of any file within a gigabyte.
const MOST_ROWS = 50_000;
const MOST_CHARACTERS = 12_000_000;
const CHARACTERS_PER_SCORE = 20;

/** Keeps the rows with the first places in a random order, as many as fit. */
export class FirstRows<Row extends TextRow> {
  readonly #kept: { place: number; row: Row; size: number }[] = [];
  #size = 0;
  #cutOff = Number.POSITIVE_INFINITY;

  wants(place: number): boolean {
    return place < this.#cutOff;
  }

  add(place: number, row: Row): void {
    if (!this.wants(place)) return;
    const size = row.text.length + CHARACTERS_PER_SCORE * Object.keys(row.logged?.scores ?? {}).length;
    this.#kept.push({ place, row, size });
    this.#size += size;
    if (this.#kept.length > MOST_ROWS * 1.25 || this.#size > MOST_CHARACTERS * 1.25) this.#trim();
  }

  rows(): Row[] {
    this.#trim();
    return this.#kept.map(({ row }) => row);
  }

  #trim(): void {
    this.#kept.sort((a, b) => a.place - b.place);
    this.#size = 0;
    for (const [index, { place, size }] of this.#kept.entries()) {
      if (index === MOST_ROWS || this.#size > MOST_CHARACTERS) {
        this.#cutOff = place;
        this.#kept.length = index;
        return;
      }
      this.#size += size;
    }
  }
}
