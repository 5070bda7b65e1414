import type { Vocabulary } from './vocabulary.js';

/** A word with the spaces before it. No supported tokenizer joins across the start of such a run. */
const WORD = /\s*\S+(?:[^\S ]\s*\S+)*|\s+/gu;
const LONE_SURROGATE = /\p{Surrogate}/gu;
/** Well above what real text takes, and low enough that a megabyte costs no more than a page. */
const MAX_CHARACTERS_PER_TOKEN = 16;
const REMEMBERED_WORDS = 50_000;
const LONGEST_REMEMBERED_WORD = 40;

export interface Reading {
  prefix: string;
  maxTokens: number;
  /** Cuts a long text at its end, as `transformers` does. */
  startOnly?: boolean;
}

/** Chooses the tokens that are read of a text: all of a short one, and both ends of a long one. */
export class TokenReader {
  readonly #vocabulary: Vocabulary;
  readonly #prefix: string;
  readonly #room: number;
  readonly #startOnly: boolean;
  /** Words repeat, and looking one up is far cheaper than tokenising it. */
  readonly #words = new Map<string, number[]>();

  constructor(vocabulary: Vocabulary, { prefix, maxTokens, startOnly = false }: Reading) {
    this.#startOnly = startOnly;
    this.#vocabulary = vocabulary;
    this.#prefix = prefix;
    this.#room = maxTokens - vocabulary.opening.length - vocabulary.closing.length;
  }

  /** Token ids, with those that open and close a text. */
  read(text: string): number[] {
    const { opening, closing } = this.#vocabulary;
    return opening.concat(this.#bothEnds(text), closing);
  }

  #bothEnds(text: string): number[] {
    const endRoom = this.#startOnly ? 0 : this.#room >> 1;
    const reach = (endRoom || this.#room) * MAX_CHARACTERS_PER_TOKEN;
    // Padding around a text must not use up the reach.
    const whole = text.length > 2 * reach ? text.trim() : text;
    const kept = whole.length > 2 * reach ? `${whole.slice(0, reach)} ${whole.slice(-reach)}` : whole;
    const words = (this.#prefix + kept).replace(LONE_SURROGATE, '\uFFFD').match(WORD) ?? [];

    const start: number[] = [];
    let first = 0;
    while (first < words.length && start.length < this.#room - endRoom)
      start.push(...this.#ids(words[first++]));
    const end: number[][] = [];
    let last = words.length;
    for (let count = 0; last > first && count < endRoom; count += end[end.length - 1].length) {
      end.push(this.#ids(words[--last]));
    }

    const ids = start.concat(...end.reverse());
    if (ids.length > this.#room) ids.splice(this.#room - endRoom, ids.length - this.#room);
    return ids;
  }

  #ids(word: string): number[] {
    const known = this.#words.get(word);
    if (known) return known;
    const ids = this.#vocabulary.tokenize(word);
    if (this.#words.size === REMEMBERED_WORDS) this.#words.clear();
    // A copy, since a substring would keep its whole text in memory.
    if (word.length <= LONGEST_REMEMBERED_WORD) this.#words.set(Buffer.from(word).toString(), ids.slice());
    return ids;
  }
}
