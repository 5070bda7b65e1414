import { Tokens } from './tokens.js';

const MOST_CHARACTERS = 600;
const tokens = new Tokens();

/** The hashes of the distinct words with which a text starts. */
export function wordsOf(text: string): Set<number> {
  const { hashes, isWord } = tokens.read(text.slice(0, MOST_CHARACTERS));
  return new Set(hashes.view().filter((_, at) => isWord.items[at]));
}

/** Finds the texts that share most with another, a rare word counting for more than a common one. */
export class NearTexts<Item extends { text: string }> {
  readonly #items: Item[] = [];
  readonly #lengths: number[] = [];
  readonly #holders = new Map<number, number[]>();

  add(item: Item): void {
    const words = wordsOf(item.text);
    for (const word of words)
      if (!this.#holders.get(word)?.push(this.#items.length)) this.#holders.set(word, [this.#items.length]);
    this.#items.push(item);
    this.#lengths.push(Math.sqrt(words.size));
  }

  /** Nearest first. With too few that share a word, the first that were added make up the number. */
  nearest(text: string, count: number): Item[] {
    const scores = new Float32Array(this.#items.length);
    for (const word of wordsOf(text)) {
      const holders = this.#holders.get(word) ?? [];
      const rarity = Math.log((1 + scores.length) / holders.length) ** 2;
      for (const at of holders) scores[at] += rarity / this.#lengths[at];
    }
    const least = scores.toSorted().at(-count) ?? 0;
    const best: number[] = [];
    for (const [at, score] of scores.entries())
      if (score > least || (score === least && best.length < count)) best.push(at);
    return best
      .sort((a, b) => scores[b] - scores[a])
      .slice(0, count)
      .map((at) => this.#items[at]);
  }
}
