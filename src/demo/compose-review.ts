import type { PhraseBook, Sentiment } from './phrase-book.js';
import { asides, plainPhrases } from './plain-phrases.js';

/** Draws from [0, 1). */
export type Random = () => number;

const MIXED_OPINIONS = 0.28;
const VERDICTS = 0.6;
/** Whatever their manner, people often sum up plainly. */
const PLAIN_VERDICTS = 0.6;
const ASIDES = 0.75;

export function pick<T>(choices: readonly T[], random: Random): T {
  return choices[Math.floor(random() * choices.length)];
}

/** Writes one to three sentences in the manner of `book` that add up to `opinion`. */
export function composeReview(book: PhraseBook, opinion: Sentiment, random: Random): string {
  const say = (phrases: readonly string[]) =>
    pick(phrases, random).replace(/\{([^}]*)\}/g, (_, choices: string) => pick(choices.split('|'), random));
  const first = pick(book.aspects, random);
  const second = pick(
    book.aspects.filter((aspect) => aspect !== first),
    random,
  );
  const remarks = (): string[] => {
    const main = say(first[opinion]);
    // Only the plain manner weighs one side against another: a sarcastic concession reads as a mistake.
    if (book !== plainPhrases || random() >= MIXED_OPINIONS) return [main, say(second[opinion])];
    if (opinion === 'neutral') return [say(first.positive), `then again, ${say(second.negative)}`];
    // The clause after "but" wins, which word counts cannot see.
    return [`${say(second[opinion === 'positive' ? 'negative' : 'positive'])}, but ${main}`];
  };

  const sentences = remarks();
  if (random() < VERDICTS) {
    const { verdicts } = random() < PLAIN_VERDICTS ? plainPhrases : book;
    sentences.push(say(verdicts[opinion]));
  } else if (random() < ASIDES) {
    sentences.unshift(say(asides));
  }
  return sentences.map((sentence) => `${sentence[0].toUpperCase()}${sentence.slice(1)}.`).join(' ');
}
