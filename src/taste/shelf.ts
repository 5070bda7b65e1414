import type { TasteItem } from '../base/taste-event.js';
import { type Matrix, normaliseRows } from '../stats/matrix.js';
import { classKey } from '../text/class-key.js';
import { describeItems, type Wording } from './item-text.js';

/** A catalogue's items, numbered in order of id, with all that is known of them before any event. */
export class Shelf {
  readonly items: TasteItem[];
  readonly genreNames: string[] = [];
  /** Each item's genres, by number. */
  readonly genres: number[][];
  /** What the text and the genres say, in rows of length 1. */
  readonly vectors: Matrix;
  readonly wording: Wording;
  /** 1 for each item that is not hidden. */
  readonly shown: Uint8Array;
  readonly maturities: Float64Array;
  readonly expiries = new Map<number, number>();
  readonly #numbers: Map<string | undefined, number>;

  /** If the list `isWhole`, an item that only the events name is evidence, and is not recommended. */
  static of(listed: readonly TasteItem[], named: readonly string[], isWhole = true): Shelf {
    const items = new Map(named.map((id): [string, TasteItem] => [id, { id, hidden: isWhole }]));
    for (const item of listed) items.set(item.id, item);
    return new Shelf([...items.values()].sort((a, b) => (a.id < b.id ? -1 : 1)));
  }

  /** `described` is what an earlier shelf of the same items worked out. */
  constructor(items: TasteItem[], described?: Pick<Shelf, 'vectors' | 'wording'>) {
    this.items = items;
    this.#numbers = new Map(items.map(({ id }, number) => [id, number]));
    const numbers = new Map<string, number>();
    const numbered = (name: string) => {
      const key = classKey(name);
      if (!numbers.has(key)) numbers.set(key, this.genreNames.push(name) - 1);
      return numbers.get(key) as number;
    };
    this.genres = items.map(({ genres = [] }) => [...new Set(genres.map(numbered))]);
    const { vectors, wording } = described ?? describeItems(items, this.genres);
    this.vectors = described ? vectors : normaliseRows(vectors);
    this.wording = wording;
    this.shown = new Uint8Array(items.length);
    this.maturities = new Float64Array(items.length);
    for (const item of items) this.restrict(item);
  }

  /** Takes up what limits who may be offered an item, which can't wait for the next fit. */
  restrict({ id, hidden, maturity = 0, expires }: TasteItem): void {
    const item = this.find(id);
    if (item === undefined) return;
    this.shown[item] = hidden ? 0 : 1;
    this.maturities[item] = maturity;
    if (expires !== undefined) this.expiries.set(item, expires);
  }

  get size(): number {
    return this.items.length;
  }

  find(id: string | undefined): number | undefined {
    return this.#numbers.get(id);
  }

  nameOf(item: number): string {
    return this.items[item].title ?? this.items[item].id;
  }
}
