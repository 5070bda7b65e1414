import { type LanguageScores, loadLanguageScores } from './language-scores.js';
import { languageWords } from './language-words.js';

export { languageName, normaliseLanguage } from './language-code.js';

// Thresholds are in the units of `LanguageScores`, and were chosen on reviews, tweets and intents.
/** More than one short word gives. */
const MIN_SCORE = 200;
const MIN_LEAD = 15;
/** Below this, most words are strange even to the best language: it is one that eld does not know. */
const MIN_SCORE_PER_WORD = 70;
/** One word counts for less than a switch needs, so that a loanword alone never makes a text mixed. */
const MAX_WORD_LEAD = 200;
const MIN_SWITCH_LEAD = 280;
/** A language further down than this has too little of the text to be its second. */
const RIVALS = 8;

/**
 * Loads a detector that gives a text's ISO 639-1 code, `mixed` where it switches language, or `unknown` where
 * there is too little to tell. It knows 60 languages, each in its usual script, and reads only the two ends
 * of a long text.
 */
export async function loadLanguageDetector(): Promise<(text: string) => string> {
  const scores = await loadLanguageScores();
  return (text) => detect(text, scores);
}

function detect(text: string, scores: LanguageScores): string {
  const words = languageWords(text).map(scores.of);
  const totals = new Float64Array(scores.languages.length);
  for (const word of words) {
    for (let language = 0; language < totals.length; language++) totals[language] += word[language];
  }
  const [best, ...rivals] = highest(totals, 1 + RIVALS);
  if (totals[best] < MIN_SCORE) return 'unknown';
  const leads = (one: number, other: number) => strongestRun(words, one, other) > MIN_SWITCH_LEAD;
  if (rivals.some((rival) => leads(rival, best) && leads(best, rival))) return 'mixed';
  if (totals[best] - totals[rivals[0]] < MIN_LEAD) return 'unknown';
  return totals[best] < MIN_SCORE_PER_WORD * words.length ? 'unknown' : scores.languages[best];
}

/** The positions of the highest values, highest first. Several times faster than sorting them all. */
function highest(values: Float64Array, count: number): number[] {
  const top: number[] = [];
  for (let position = 0; position < values.length; position++) {
    let rank = top.length;
    while (rank > 0 && values[position] > values[top[rank - 1]]) {
      if (rank < count) top[rank] = top[rank - 1];
      rank--;
    }
    if (rank < count) top[rank] = position;
  }
  return top;
}

/** The largest lead of one language over another in any run of consecutive words (Kadane's algorithm). */
function strongestRun(words: readonly Float32Array[], one: number, other: number): number {
  let strongest = 0;
  let run = 0;
  for (const word of words) {
    run = Math.max(0, run + Math.min(MAX_WORD_LEAD, word[one] - word[other]));
    strongest = Math.max(strongest, run);
  }
  return strongest;
}
