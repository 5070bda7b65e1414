import { groupBy } from '../base/group-by.js';
import { learnVocabulary } from '../classifier/vocabulary.js';
import { kMeans, nearestCentre } from '../stats/k-means.js';
import { spelledWords } from '../text/aspects.js';
import { STOP_WORDS } from '../text/topic-words.js';

const [MOST_NGRAMS, MOST_FITTED] = [30_000, 3000];
const NAMING_WORDS = 3;

/** The places of `texts`, which must be in random order, in clusters by their words and spellings. */
export function clustersOf(texts: readonly string[], count: number): number[][] {
  if (count < 2) return [[...texts.keys()]];
  const { features } = learnVocabulary(texts, MOST_NGRAMS);
  const centres = kMeans(features, Int32Array.from(texts.slice(0, MOST_FITTED).keys()), count);
  return [...groupBy([...texts.keys()], (row) => nearestCentre(features, row, centres)).values()];
}

/** The places of the texts that have each word, and each pair of words, other than stop words alone. */
export function phraseIndex(texts: readonly string[]): Map<string, number[]> {
  const index = new Map<string, number[]>();
  for (const [at, text] of texts.entries()) {
    const words = spelledWords(text);
    const pairs = words.flatMap((word, next) =>
      next === 0 || (STOP_WORDS.has(word) && STOP_WORDS.has(words[next - 1]))
        ? []
        : `${words[next - 1]} ${word}`,
    );
    for (const phrase of new Set([...words.filter((word) => !STOP_WORDS.has(word)), ...pairs]))
      if (!index.get(phrase)?.push(at)) index.set(phrase, [at]);
  }
  return index;
}

/** The words that best set some texts apart from all `total` in the index, each with its share of both. */
export function namingWords(texts: readonly string[], index: ReadonlyMap<string, number[]>, total: number) {
  return [...phraseIndex(texts)]
    .filter(([word]) => !word.includes(' '))
    .map(([word, own]) => ({
      word,
      inside: own.length / texts.length,
      overall: ((index.get(word)?.length ?? 0) + 1) / (total + 1),
    }))
    .sort((a, b) => b.inside * Math.log(b.inside / b.overall) - a.inside * Math.log(a.inside / a.overall))
    .slice(0, NAMING_WORDS);
}
