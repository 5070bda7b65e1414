import { deu, eng, fra, ita, por, spa } from 'stopword';
import { spelledWords } from './aspects.js';

const STOP_WORDS = new Set([eng, spa, por, fra, deu, ita].flat());

/**
 * For each example, the word that best names its topic: one that other examples share, that the labelled texts
 * use often, and that leans to no class. "The drawings are gorgeous" gives "drawings".
 */
export function topicWords(
  examples: readonly string[],
  labelled: readonly { text: string; label: string }[],
): string[] {
  const candidates = examples.map((example) =>
    [...new Set(spelledWords(example))].filter(
      (word) => /\p{L}/u.test(word) && !word.includes("'") && !STOP_WORDS.has(word),
    ),
  );
  const uses = new Map(candidates.flat().map((word) => [word, new Map<string, number>()]));
  const sizes = new Map<string, number>();
  const count = (counts: Map<string, number> | undefined, label: string) =>
    counts?.set(label, (counts.get(label) ?? 0) + 1);
  for (const { text, label } of labelled) {
    count(sizes, label);
    for (const word of new Set(spelledWords(text))) count(uses.get(word), label);
  }
  const worth = (word: string) => {
    const counts = uses.get(word) ?? new Map<string, number>();
    const total = [...counts.values()].reduce((a, b) => a + b, 0);
    // How much of its use is spread over the classes as all texts are.
    const evenness = [...sizes].reduce(
      (shared, [label, size]) =>
        shared + Math.min((counts.get(label) ?? 0) / (total || 1), size / labelled.length),
      0,
    );
    const sharers = candidates.filter((own) => own.includes(word)).length;
    return sharers * (total > 0 ? evenness ** 4 * Math.min(3, Math.log(1 + total)) : 0.5);
  };
  return [
    ...new Set(candidates.flatMap((words) => words.toSorted((a, b) => worth(b) - worth(a)).slice(0, 1))),
  ];
}
