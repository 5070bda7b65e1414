import { IntList } from '../stats/int-list.js';
import { KeyIndex } from '../stats/key-index.js';
import { Tokens } from '../text/tokens.js';
import { forEachTerm } from './terms.js';

// Bounds the memory for files full of order numbers. A word that matters has been met long before.
const MOST_TERMS = 2_000_000;

/** In how many texts of each whole file a term occurs: every word, and the pairs of words given at the start. */
export class TermCensus {
  readonly index: KeyIndex;
  readonly texts = { reference: 0, current: 0 };
  readonly #counts = { reference: new IntList(), current: new IntList() };
  readonly #lastSeenIn = new IntList();
  readonly #tokens = new Tokens();
  #covered = 0;
  #withWords = 0;

  /** The given terms keep their numbers. */
  constructor(terms: Int32Array) {
    this.index = new KeyIndex();
    for (const hash of terms) this.#add(hash);
  }

  counts(side: 'reference' | 'current'): Int32Array {
    return this.#counts[side].view();
  }

  /** The mean share of a current text's words that the reference has. */
  get coverage(): number {
    return this.#withWords > 0 ? this.#covered / this.#withWords : 0;
  }

  /** All of the reference must come first. */
  count(side: 'reference' | 'current', text: string): void {
    const tokens = this.#tokens.read(text);
    const counts = this.#counts[side];
    const stamp = ++this.texts[side] * (side === 'current' ? -1 : 1);
    let known = 0;
    forEachTerm(tokens, (hash, first, last) => {
      let term = this.index.find(hash);
      if (term < 0 && first === last && this.index.size < MOST_TERMS) term = this.#add(hash);
      if (term < 0) return;
      if (first === last && this.#counts.reference.items[term] > 0) known++;
      if (this.#lastSeenIn.items[term] !== stamp) counts.items[term]++;
      this.#lastSeenIn.items[term] = stamp;
    });
    if (side === 'current' && tokens.words > 0) {
      this.#covered += known / tokens.words;
      this.#withWords++;
    }
  }

  /** The share of a reference text's words that another reference text has, or undefined if it has none. */
  ownCoverage(text: string): number | undefined {
    const tokens = this.#tokens.read(text);
    let known = 0;
    forEachTerm(tokens, (hash, first, last) => {
      if (first === last && this.#counts.reference.items[this.index.find(hash)] > 1) known++;
    });
    return tokens.words > 0 ? known / tokens.words : undefined;
  }

  #add(hash: number): number {
    for (const list of [this.#counts.reference, this.#counts.current, this.#lastSeenIn]) list.push(0);
    return this.index.add(hash);
  }
}
