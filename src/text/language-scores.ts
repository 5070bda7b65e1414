/** How well each word fits each language. */
export interface LanguageScores {
  /** ISO 639-1 codes, in the order of the scores. */
  readonly languages: readonly string[];
  /** Scores add up over words. A short common word gives its own language about 150, and others less. */
  of(word: string): Float32Array;
}

/** About 15 MB. The cache starts afresh when full, and common words are back within a few texts. */
const CACHED_WORDS = 30_000;
/** eld reports the mean score `m` of a text's n-grams as `m / (m + 25)`. */
const ELD_SCALE = 25;
const ELD_WORD_BYTES = 70;

/**
 * Scores words with eld's smallest database. Words repeat, so asking once a word costs no more than asking
 * once a text, and it shows where in a text the language changes.
 */
export async function loadLanguageScores(): Promise<LanguageScores> {
  const { eld } = await import('eld/extrasmall');
  const languages = Object.values(eld.info().Languages);
  const positions = new Map(languages.map((language, position) => [language, position]));
  const cache = new Map<string, Float32Array>();

  function score(word: string): Float32Array {
    // eld cuts a word into n-grams of four bytes, three bytes apart.
    const ngrams = Math.max(1, Math.ceil((Math.min(Buffer.byteLength(word), ELD_WORD_BYTES) - 1) / 3));
    const scaled = eld.detect(word).getScores();
    const scores = new Float32Array(languages.length);
    for (const language in scaled) {
      const position = positions.get(language);
      if (position === undefined) continue;
      scores[position] = (ngrams * ELD_SCALE * scaled[language]) / (1 - scaled[language]);
    }
    return scores;
  }

  return {
    languages,
    of(word) {
      const cached = cache.get(word);
      if (cached) return cached;
      if (cache.size >= CACHED_WORDS) cache.clear();
      const scores = score(word);
      cache.set(word, scores);
      return scores;
    },
  };
}
