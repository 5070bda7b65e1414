/** A tweet or a message is read whole. */
const SHORT_LENGTH = 180;
/** Characters read from each end of a longer text. Reading both finds one that ends in another language. */
const END_LENGTH = 64;

/** Links, addresses, handles, hashtags, placeholders, markup and the retweet mark are in no language. */
const NOT_LANGUAGE =
  /(?:https?:|www\.)\S*|(?:\b[\w.+-]+)?@[\w.-]+|#[\p{L}\p{M}\p{N}_]+|<[^<>\s]+ ?\/?>|&\w+;|\b(?:https?|HTTPURL|URL|RT)\b/gu;
const WORD = /\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)?/gu;
const CAPITALISED = /^\p{Lu}\p{Ll}/u;

/** The distinct lower-case words that speak for a text's language, in order, from a bounded part of it. */
export function languageWords(text: string): string[] {
  const words = ends(text.trim()).normalize('NFKC').replace(NOT_LANGUAGE, ' ').match(WORD) ?? [];
  // Names are often foreign to the text around them. In a headline, though, every word is capitalised.
  const common = words.filter((word, index) => index === 0 || !CAPITALISED.test(word));
  const kept = common.length >= 3 && common.length * 2 >= words.length ? common : words;
  return [...new Set(kept.map((word) => word.toLowerCase()))];
}

function ends(text: string): string {
  if (text.length <= SHORT_LENGTH) return text;
  // Half a word or half a link would mislead. Scripts without spaces keep their opening whole.
  const opening = text.slice(0, END_LENGTH).replace(/\s\S{1,20}$/, '');
  return opening + text.slice(-END_LENGTH).replace(/^\S*/, '');
}
