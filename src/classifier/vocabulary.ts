import { IntList } from '../stats/int-list.js';
import { KeyIndex } from '../stats/key-index.js';
import type { Sparse } from '../stats/sparse.js';
import { tally } from '../stats/vector.js';
import { appendNgrams, isSpelling } from '../text/ngrams.js';
import { Tokens } from '../text/tokens.js';

/** The n-grams that a model knows, by hash only, and how many of its training texts had each. */
export interface VocabularyData {
  ngrams: Int32Array;
  frequencies: Int32Array;
  texts: number;
}

export interface Features extends Sparse {
  /** By row: the share of its words' and spellings' weight that is known, from 0 to 1. */
  coverage: Float32Array;
}

/** Counts the n-grams of `texts`, and keeps at most the `limit` commonest. */
export function countVocabulary(texts: readonly string[], limit: number): VocabularyData {
  const [tokens, ngrams, index] = [new Tokens(), new IntList(), new KeyIndex()];
  const [frequencies, lastSeenIn] = [new IntList(), new IntList()];
  texts.forEach((text, row) => {
    ngrams.clear();
    appendNgrams(tokens.read(text), ngrams);
    for (let i = 0; i < ngrams.length; i++) {
      const id = index.add(ngrams.items[i]);
      if (id === frequencies.length) {
        frequencies.push(1);
        lastSeenIn.push(row);
      } else if (lastSeenIn.items[id] !== row) {
        frequencies.items[id]++;
        lastSeenIn.items[id] = row;
      }
    }
  });
  const all = frequencies.view();
  const withFrequency = tally(all, texts.length + 1);
  let least = 1;
  for (let kept = all.length; kept > limit; least++) kept -= withFrequency[least];
  return {
    ngrams: index.keys().filter((_, id) => all[id] >= least),
    frequencies: all.filter((frequency) => frequency >= least),
    texts: texts.length,
  };
}

/** Turns texts into rows of n-gram weights. Training and predicting both go through it. */
export class Vocabulary {
  readonly #index: KeyIndex;
  readonly #rarities: Float32Array;
  readonly #unknownRarity: number;
  readonly #lastSeenIn: Int32Array;
  #textsSeen = 0;

  constructor(readonly data: VocabularyData) {
    const rarity = (frequency: number) => 1 + Math.log((1 + data.texts) / (1 + frequency));
    this.#index = KeyIndex.of(data.ngrams);
    this.#rarities = Float32Array.from(data.frequencies, rarity);
    this.#unknownRarity = rarity(1);
    this.#lastSeenIn = new Int32Array(data.ngrams.length);
  }

  /**
   * Words and spellings each get half of a row's squared length. Unknown n-grams take their part of it,
   * so a text that is mostly new is scored with less confidence. With `ownRows` the texts are the training
   * texts, and an n-gram that no other text has does not count as known.
   */
  features(texts: readonly string[], ownRows = false): Features {
    const [tokens, ngrams, members] = [new Tokens(), new IntList(), new IntList()];
    const { frequencies, ngrams: known } = this.data;
    const starts = new Int32Array(texts.length + 1);
    const coverage = new Float32Array(texts.length);
    const squares = new Float32Array(texts.length * 2);
    texts.forEach((text, row) => {
      ngrams.clear();
      appendNgrams(tokens.read(text), ngrams);
      const stamp = ++this.#textsSeen | 0;
      let familiar = 0;
      for (let i = 0; i < ngrams.length; i++) {
        const id = this.#index.find(ngrams.items[i]);
        const part = row * 2 + (isSpelling(ngrams.items[i]) ? 1 : 0);
        if (id < 0) squares[part] += this.#unknownRarity ** 2;
        else if (this.#lastSeenIn[id] !== stamp) {
          this.#lastSeenIn[id] = stamp;
          members.push(id);
          squares[part] += this.#rarities[id] ** 2;
          if (!ownRows || frequencies[id] > 1) familiar += this.#rarities[id] ** 2;
        }
      }
      starts[row + 1] = members.length;
      coverage[row] = familiar / (squares[row * 2] + squares[row * 2 + 1] || 1);
    });

    const values = new Float32Array(members.length);
    for (let row = 0; row < texts.length; row++) {
      const [words, spellings] = [0, 1].map((part) => Math.sqrt(0.5 / squares[row * 2 + part]));
      for (let at = starts[row]; at < starts[row + 1]; at++) {
        const id = members.items[at];
        values[at] = this.#rarities[id] * (isSpelling(known[id]) ? spellings : words);
      }
    }
    return { rows: texts.length, columns: known.length, starts, members: members.view(), values, coverage };
  }
}
