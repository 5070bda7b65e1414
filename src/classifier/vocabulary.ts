import { IntList } from '../stats/int-list.js';
import { KeyIndex } from '../stats/key-index.js';
import { columnCounts, type Membership, type Sparse } from '../stats/sparse.js';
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
  /** By row: the share of its weight that is known, from 0 to 1. */
  coverage: Float32Array;
}

// An n-gram's number where the vocabulary lacks it.
const [UNKNOWN_WORDS, UNKNOWN_SPELLING] = [-1, -2];
const unknown = (ngram: number) => (isSpelling(ngram) ? UNKNOWN_SPELLING : UNKNOWN_WORDS);

/** Keeps at most the `limit` commonest n-grams of the training texts, and gives those texts' features. */
export function learnVocabulary(
  texts: readonly string[],
  limit: number,
): { data: VocabularyData; features: Features } {
  const index = new KeyIndex();
  const table = new NgramReader((ngram) => index.add(ngram)).read(texts);
  const [all, counts] = [index.keys(), columnCounts({ ...table, columns: index.size })];
  const withCount = tally(counts, texts.length + 1);
  let least = 1;
  for (let kept = all.length; kept > limit; least++) kept -= withCount[least];
  let next = 0;
  const renumbered = all.map((ngram, id) => (counts[id] >= least ? next++ : unknown(ngram)));
  for (let at = 0; at < table.members.length; at++) table.members[at] = renumbered[table.members[at]];
  const kept = (_: number, id: number) => counts[id] >= least;
  const data = { ngrams: all.filter(kept), frequencies: counts.filter(kept), texts: texts.length };
  // For a training text, an n-gram is known only if it would have been kept without that text.
  return { data, features: weigh(table, data, raritiesOf(data), least + 1) };
}

/** Turns new texts into rows of n-gram weights, as the training texts were. */
export class Vocabulary {
  readonly #reader: NgramReader;
  readonly #rarities: Float32Array;

  constructor(readonly data: VocabularyData) {
    const index = KeyIndex.of(data.ngrams);
    this.#rarities = raritiesOf(data);
    this.#reader = new NgramReader((ngram) => {
      const id = index.find(ngram);
      return id < 0 ? unknown(ngram) : id;
    });
  }

  features(texts: readonly string[]): Features {
    return weigh(this.#reader.read(texts), this.data, this.#rarities, 0);
  }

  /** The share of the training texts that had a word. */
  shareWith(word: string): number {
    const [id = UNKNOWN_WORDS] = this.#reader.read([word]).members;
    return id < 0 ? 0 : this.data.frequencies[id] / this.data.texts;
  }
}

type NgramTable = Omit<Membership, 'columns'>;

/** Lists each text's n-grams by number, the known ones once each. */
class NgramReader {
  readonly #tokens = new Tokens();
  readonly #ngrams = new IntList();
  readonly #lastSeenIn = new IntList();
  #textsRead = 0;

  constructor(readonly numberOf: (ngram: number) => number) {}

  read(texts: readonly string[]): NgramTable {
    const [ngrams, lastSeenIn, members] = [this.#ngrams, this.#lastSeenIn, new IntList()];
    const starts = new Int32Array(texts.length + 1);
    for (let row = 0; row < texts.length; row++) {
      const stamp = ++this.#textsRead | 0;
      ngrams.clear();
      appendNgrams(this.#tokens.read(texts[row]), ngrams);
      for (let i = 0; i < ngrams.length; i++) {
        const id = this.numberOf(ngrams.items[i]);
        if (id >= 0) {
          while (lastSeenIn.length <= id) lastSeenIn.push(0);
          if (lastSeenIn.items[id] === stamp) continue;
          lastSeenIn.items[id] = stamp;
        }
        members.push(id);
      }
      starts[row + 1] = members.length;
    }
    return { rows: texts.length, starts, members: members.view() };
  }
}

const rarity = (frequency: number, texts: number) => 1 + Math.log((1 + texts) / (1 + frequency));

function raritiesOf({ frequencies, texts }: VocabularyData): Float32Array {
  return new Float32Array(frequencies.length).map((_, id) => rarity(frequencies[id], texts));
}

/**
 * Weights n-grams by rarity, and drops the unknown ones from the table. Words and spellings each get half
 * of a row's squared length. Unknown n-grams take their part of it, so a text that is mostly new is scored
 * with less confidence.
 */
function weigh(
  table: NgramTable,
  data: VocabularyData,
  rarities: Float32Array,
  familiarFrom: number,
): Features {
  const { rows, starts, members } = table;
  const { ngrams, frequencies } = data;
  const unknownSquare = rarity(1, data.texts) ** 2;
  const values = new Float32Array(members.length);
  const coverage = new Float32Array(rows);
  let kept = 0;
  for (let row = 0, at = 0; row < rows; row++) {
    const first = kept;
    let words = 0;
    let spellings = 0;
    let familiar = 0;
    for (; at < starts[row + 1]; at++) {
      const id = members[at];
      const square = id < 0 ? unknownSquare : rarities[id] ** 2;
      if (id < 0 ? id === UNKNOWN_SPELLING : isSpelling(ngrams[id])) spellings += square;
      else words += square;
      if (id >= 0) members[kept++] = id;
      if (id >= 0 && frequencies[id] >= familiarFrom) familiar += square;
    }
    const [wordScale, spellingScale] = [Math.sqrt(0.5 / words), Math.sqrt(0.5 / spellings)];
    for (let to = first; to < kept; to++) {
      values[to] = rarities[members[to]] * (isSpelling(ngrams[members[to]]) ? spellingScale : wordScale);
    }
    starts[row] = first;
    coverage[row] = familiar / (words + spellings || 1);
  }
  starts[rows] = kept;
  return { rows, columns: ngrams.length, starts, members: members.subarray(0, kept), values, coverage };
}
