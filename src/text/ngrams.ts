import { combine, extend, HASH_START, scramble } from '../stats/hash.js';
import type { IntList } from '../stats/int-list.js';
import type { Tokens } from './tokens.js';

// Spelling matters in short texts. In long ones the words suffice, and characters would be most of the work.
const SPELLED_CHARACTERS = 200;
const LONGEST_SPELLING = 5;
const SPACE = 32;

/** Whether an n-gram is of characters rather than words, which its hash tells. */
export function isSpelling(ngram: number): boolean {
  return ngram < 0;
}

/** Appends the hashes of a text's tokens, pairs of tokens, and runs of 2 to 5 characters within a word. */
export function appendNgrams(tokens: Tokens, ngrams: IntList): void {
  const hashes = tokens.hashes.items;
  let spelled = 0;
  for (let i = 0; i < tokens.length; i++) {
    ngrams.push(hashes[i] & 0x7fffffff);
    if (i > 0) ngrams.push(combine(hashes[i - 1], hashes[i]) & 0x7fffffff);
    if (spelled < SPELLED_CHARACTERS && tokens.isWord.items[i]) {
      const start = tokens.starts.items[i];
      const end = Math.min(tokens.ends.items[i], start + SPELLED_CHARACTERS);
      appendSpellings(tokens.text, start, end, ngrams);
      spelled += end - start;
    }
  }
}

function appendSpellings(text: string, start: number, end: number, ngrams: IntList): void {
  for (let from = start - 1; from < end; from++) {
    let hash = extend(HASH_START, from < start ? SPACE : text.charCodeAt(from));
    const last = Math.min(end, from + LONGEST_SPELLING - 1);
    for (let at = from + 1; at <= last; at++) {
      hash = extend(hash, at === end ? SPACE : text.charCodeAt(at));
      ngrams.push(scramble(hash) | 0x80000000);
    }
  }
}
