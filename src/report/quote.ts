import { excerpt } from '../base/words.js';
import { html, type Markup } from './html.js';

const LENGTH = 180;
/** Characters kept before a term that comes late in its text. */
const LEAD = 60;
const LONGEST_TERM = 200;
/** A letter of a script that puts spaces between its words. */
const SPACED = String.raw`(?![\p{scx=Hani}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{Variation_Selector}])[\p{L}\p{N}\p{M}]`;
const STARTS_SPACED = new RegExp(`^${SPACED}`, 'u');
const ENDS_SPACED = new RegExp(`${SPACED}$`, 'u');

/** An example text, cut to the part around the first of `terms`, with each of them marked. */
export function quote(original: string, terms: readonly string[]): Markup {
  const sought = terms.filter((term) => term.trim() !== '' && term.length <= LONGEST_TERM);
  const pattern = new RegExp(`(${sought.map(termPattern).join('|') || '(?!)'})`, 'iu');
  // Terms are in compatibility form, which the text is shown in only if they can't be found otherwise.
  const text = [original, original.normalize('NFKC')].find((form) => pattern.test(form)) ?? original;
  const pieces = excerpt(skipTo(text, text.search(pattern)), LENGTH).split(pattern);
  const marked = pieces.map((piece, at) => (at % 2 === 1 ? html`<mark>${piece}</mark>` : piece));
  return html`<blockquote dir="auto">${pieces.some(Boolean) ? marked : html`<i>An empty text</i>`}</blockquote>`;
}

/** Matches whole words only, except in scripts that have no spaces to tell them by. */
function termPattern(term: string): string {
  const body = term
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replaceAll("'", "['’]")
    .replace(/\s+/g, '\\s+');
  const before = STARTS_SPACED.test(term) ? `(?<!${SPACED})` : '';
  const after = ENDS_SPACED.test(term) ? `(?!${SPACED})` : '';
  return before + body + after;
}

function skipTo(text: string, position: number): string {
  if (text.length <= LENGTH || position <= LENGTH - LEAD) return text;
  // Starts at a word if one is near, and never in the middle of a surrogate pair.
  return `…${text.slice(position - LEAD).replace(/^(?:\S{0,20}\s|[\udc00-\udfff])/, '')}`;
}
