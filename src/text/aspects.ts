import { z } from 'zod';
import { MAX_CHARACTERS, Tokens } from './tokens.js';

export const aspect = z.object({
  name: z.string(),
  keywords: z.array(z.string()).describe('A sentence with any of these words or phrases is about it.'),
});
export type Aspect = z.infer<typeof aspect>;

// "Great art but a weak story" says two things.
const TURN =
  /;|,?\s(?:but|however|although|though|whereas|pero|aunque|mas|porém|embora|mais|aber|jedoch|però)[\s,]/iu;
// Reviews are often typed with no capital after a full stop, which Unicode's rules take for an abbreviation.
const END = /(?<=[.!?…])\s+|(?<=[。！？])|\n+/u;

const tokens = new Tokens();

export function sentencesOf(text: string): string[] {
  return text
    .slice(0, MAX_CHARACTERS)
    .split(END)
    .flatMap((sentence) => sentence.split(TURN))
    .map((part) => part.trim())
    .filter(Boolean);
}

export function spelledWords(text: string): string[] {
  tokens.read(text);
  return Array.from(tokens.isWord.view()).flatMap((isWord, at) => (isWord ? tokens.spelling(at) : []));
}

/** Words in a form that accents, plurals and possessives share, with a space on each side of each. */
export function stems(text: string): string {
  const stem = (word: string) =>
    word
      .normalize('NFD')
      .replace(/[\u0300-\u036f]|'s$/g, '')
      .replace(/(?<=..)ies$/, 'y')
      .replace(/(?<=..[^s])s$/, '')
      .replace(/(?<=.{3}[rnlxhs])e$/, '');
  return ` ${spelledWords(text).map(stem).join(' ')} `;
}

/** Tells which of the aspects a sentence is about, by their places. */
export function aspectMatcher(aspects: readonly Aspect[]): (sentence: string) => number[] {
  const phrases = aspects.map(({ keywords }) => keywords.map(stems));
  return (sentence) => {
    const words = stems(sentence);
    return phrases.flatMap((own, at) => (own.some((phrase) => words.includes(phrase)) ? at : []));
  };
}
