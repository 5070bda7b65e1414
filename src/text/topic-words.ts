import { deu, eng, fra, ita, por, spa } from 'stopword';
import { argmax, sum } from '../stats/vector.js';
import { spelledWords } from './aspects.js';

export const STOP_WORDS = new Set([eng, spa, por, fra, deu, ita].flat());

const ARTICLES = new Set('the this its their el la los las o os as le les der die das il lo gli'.split(' '));
// A word in more of the texts than this, such as "book" in book reviews, marks no topic.
const GENERAL = 0.2;

/**
 * For each example, the word that best names its topic: one that follows an article, that other examples share,
 * and that in the labelled texts is neither everywhere nor leans to a class. "The drawings are gorgeous" gives "drawings".
 */
export function topicWords(
  examples: readonly string[],
  labelled: readonly { text: string; label: string }[],
): string[] {
  const spelled = examples.map(spelledWords);
  const nouns = new Set(spelled.flatMap((words) => words.filter((_, at) => ARTICLES.has(words[at - 1]))));
  const candidates = spelled.map((words) =>
    words.filter((word) => /^[\p{L}\p{M}]+$/u.test(word) && !STOP_WORDS.has(word)),
  );
  const byClass = new Map<string, Set<string>[]>();
  for (const { text, label } of labelled) {
    const words = new Set(spelledWords(text));
    if (!byClass.get(label)?.push(words)) byClass.set(label, [words]);
  }
  const worth = (word: string) => {
    const uses = [...byClass.values()].map((texts) => ({
      texts: texts.length,
      hits: texts.filter((own) => own.has(word)).length,
    }));
    const overall = (sum(uses.map(({ hits }) => hits)) + 0.5) / labelled.length;
    // A class's rate is drawn towards the overall one, so that a rare word shows no lean.
    const rates = uses.map(({ texts, hits }) => (hits + 1) / (texts + 1 / overall));
    const sharers = candidates.filter((own) => own.includes(word)).length;
    return (
      ((sharers * Math.min(...rates)) / Math.max(...rates)) *
      (nouns.has(word) ? 3 : 1) *
      Math.min(1, GENERAL / overall) ** 2
    );
  };
  return [...new Set(candidates.flatMap((words) => words[argmax(words.map(worth))] ?? []))];
}
