import { nearDuplicateGroups } from './near-duplicates.js';
import { wordsOf } from './near-texts.js';

// A quote of about this many words reads best.
const WORDS = 25;

/** The texts that best say what the others do. Each after the first gains nothing from words already quoted. */
export function typicalTexts<Item extends { text: string }>(all: readonly Item[], count: number): Item[] {
  const groups = nearDuplicateGroups(all.map(({ text }) => text));
  const left = all
    .filter((_, at) => groups[at] === at)
    .map((item) => ({ item, words: [...wordsOf(item.text)] }));
  const holders = new Map<number, number>();
  for (const { words } of left) for (const word of words) holders.set(word, (holders.get(word) ?? 0) + 1);
  // Highest for a word in a third of the texts: neither one reader's own, nor in every sentence.
  const worths = new Map(
    [...holders].map(([word, texts]) => [word, (texts - 1) * Math.log((1 + left.length) / texts)]),
  );
  const worthOf = (words: readonly number[]) =>
    words.reduce((total, word) => total + (worths.get(word) ?? 0), 0) / Math.max(words.length, WORDS);
  const chosen: Item[] = [];
  while (chosen.length < count && left.length > 0) {
    const worth = left.map(({ words }) => worthOf(words));
    const [{ item, words }] = left.splice(worth.indexOf(Math.max(...worth)), 1);
    for (const word of words) worths.delete(word);
    chosen.push(item);
  }
  return chosen;
}
