import { InputError } from '../base/errors.js';
import { shown } from '../base/shown.js';
import { LIMITS, recordTooLong } from './limits.js';
import { type Place, parseJson, tooDeep } from './parse-json.js';

/** Walks the outer levels of a JSON document, and leaves each record to JSON.parse, which is far faster. */
export class JsonCursor {
  readonly #texts: AsyncIterator<string>;
  readonly #place: Place;
  #text = '';
  #at = 0;

  constructor(texts: AsyncIterator<string>, place: Place) {
    this.#texts = texts;
    this.#place = place;
  }

  /** The next character that is not white space; empty at the end. */
  async peek(): Promise<string> {
    do {
      while (this.#text.charCodeAt(this.#at) <= 32) this.#at++;
    } while (this.#at >= this.#text.length && (await this.#readMore()));
    return this.#text.charAt(this.#at);
  }

  async skip(character: string): Promise<boolean> {
    const found = (await this.peek()) === character;
    if (found) this.#at++;
    return found;
  }

  async expect(character: string): Promise<void> {
    if (await this.skip(character)) return;
    const rest = this.#text.slice(this.#at, this.#at + 100);
    throw new InputError(
      'malformed-file',
      `${this.#place()} is not valid JSON: ${rest === '' ? 'the file ends' : `it has ${shown(rest)}`} where "${character}" should be.`,
      'Mend it, or export the file again.',
    );
  }

  /** After an element or a member: whether another follows before `closer`. */
  async hasNext(closer: string): Promise<boolean> {
    if (await this.skip(',')) return !(await this.skip(closer));
    await this.expect(closer);
    return false;
  }

  async value(): Promise<{ value: unknown; length: number }> {
    await this.peek();
    let end = endOfValue(this.#text, this.#at, this.#place);
    while (end < 0) {
      if (this.#text.length - this.#at > LIMITS.recordCharacters) throw recordTooLong(this.#place());
      end = (await this.#readMore()) ? endOfValue(this.#text, this.#at, this.#place) : this.#text.length;
    }
    const text = this.#text.slice(this.#at, end);
    this.#at = end;
    return { value: parseJson(text, this.#place), length: text.length };
  }

  async #readMore(): Promise<boolean> {
    let text = this.#text.slice(this.#at);
    const unfinished = text.length;
    // An unfinished value is scanned again from its start, so doubling it keeps the work linear.
    while (text.length <= 2 * unfinished && text.length <= LIMITS.recordCharacters) {
      const next = await this.#texts.next();
      if (next.done) break;
      text += next.value;
    }
    this.#text = text;
    this.#at = 0;
    return text.length > unfinished;
  }
}

/** Where the value that begins at `start` ends, or -1 if it goes on beyond `text`. */
export function endOfValue(text: string, start: number, place: Place): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      at = closingQuote(text, at);
      if (at < 0) return -1;
      if (depth === 0) return at + 1;
    } else if (character === '{' || character === '[') {
      if (++depth > LIMITS.nesting) throw tooDeep(place());
    } else if (character === '}' || character === ']') {
      if (depth === 0) return at;
      if (--depth === 0) return at + 1;
    } else if (character === ',' && depth === 0) return at;
  }
  return -1;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return -1;
}
