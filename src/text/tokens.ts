import { combine, extend, HASH_START, scramble, widen } from '../stats/hash.js';
import { IntList } from '../stats/int-list.js';

/** How much of a text is read for words and n-grams. Of a longer one, both ends are read. */
export const MAX_CHARACTERS = 20_000;

const [SPACE, LETTER, UNSPACED, EMOJI, FLAG, MARK] = [1, 2, 3, 4, 5, 6];
const KINDS: [number, RegExp][] = [
  [SPACE, /[\s\p{Cc}\p{Cf}\p{Variation_Selector}\p{Emoji_Modifier}]/u],
  [EMOJI, /\p{Extended_Pictographic}/u],
  [FLAG, /\p{Regional_Indicator}/u],
  [MARK, /[^\p{L}\p{N}\p{M}]/u],
  [UNSPACED, /[\p{scx=Hani}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u],
];
const EMOTICON = /^(?:[:;=][-']?[()[\]/|]|[()][:;]|\^_?\^|-_-)/;
const NOT_ASCII = /[\u0080-\uffff]/;
const APOSTROPHE = 39;

// Filled as characters are met: a regular expression for each one would be the slowest step of a check.
const kinds = new Uint8Array(0x110000);
let segmenter: Intl.Segmenter | undefined;

function kindAt(text: string, at: number): number {
  const code = text.codePointAt(at) ?? 32;
  return kinds[code] || classify(code);
}

function classify(code: number): number {
  const character = String.fromCodePoint(code);
  kinds[code] = KINDS.find(([, pattern]) => pattern.test(character))?.[0] ?? LETTER;
  return kinds[code];
}

function widthAt(text: string, at: number): number {
  return (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
}

function normalise(text: string): string {
  const half = MAX_CHARACTERS / 2;
  const read = text.length > MAX_CHARACTERS ? `${text.slice(0, half)} ${text.slice(-half)}` : text;
  return (NOT_ASCII.test(read) ? read.replaceAll('’', "'").normalize('NFKC') : read).toLowerCase();
}

/**
 * The words and runs of punctuation of one text, in any script. Emoji and emoticons are words.
 * One object is read into again and again, so that a million texts make no garbage.
 */
export class Tokens {
  /** The text in lower case and compatibility form. `starts` and `ends` point into it. */
  text = '';
  readonly hashes = new IntList();
  readonly starts = new IntList();
  readonly ends = new IntList();
  /** 1 for a word and 0 for punctuation. */
  readonly isWord = new IntList();
  words = 0;

  get length(): number {
    return this.hashes.length;
  }

  read(original: string): this {
    const text = normalise(original);
    this.text = text;
    this.words = 0;
    for (const list of [this.hashes, this.starts, this.ends, this.isWord]) list.clear();
    for (let start = 0, end = 0; start < text.length; start = end) {
      const kind = kindAt(text, start);
      end = this.#endOf(start, kind);
      if (kind === UNSPACED) this.#addUnspaced(start, end);
      else if (kind === MARK) this.#addMarks(start, end);
      else if (kind !== SPACE) this.#add(start, end, true);
    }
    return this;
  }

  /** The text from one token to another, both included. */
  spelling(first: number, last = first): string {
    return this.text.slice(this.starts.items[first], this.ends.items[last]);
  }

  /** A 53-bit hash of the words, shared by texts that differ only in case, spacing or punctuation. */
  key(): number {
    let high = 1;
    let low = 2;
    for (let i = 0; i < this.length; i++) {
      if (!this.isWord.items[i]) continue;
      high = combine(high, this.hashes.items[i]);
      low = combine(this.hashes.items[i], low);
    }
    return widen(high, low);
  }

  #endOf(start: number, kind: number): number {
    const { text } = this;
    let end = start + widthAt(text, start);
    if (kind === SPACE || kind === EMOJI) return end;
    if (kind === FLAG) return kindAt(text, end) === FLAG ? end + 2 : end;
    while (end < text.length) {
      const code = text.charCodeAt(end);
      if (kinds[code] === kind && code < 0xd800) end++;
      else if (kindAt(text, end) === kind) end += widthAt(text, end);
      else if (code === APOSTROPHE && kind === LETTER && kindAt(text, end + 1) === LETTER) end++;
      else break;
    }
    return end;
  }

  #addUnspaced(start: number, end: number): void {
    segmenter ??= new Intl.Segmenter('und', { granularity: 'word' });
    for (const { index, segment } of segmenter.segment(this.text.slice(start, end))) {
      this.#add(start + index, start + index + segment.length, true);
    }
  }

  #addMarks(start: number, end: number): void {
    const emoticon = end - start > 1 && EMOTICON.test(this.text.slice(start, end));
    // "!!!" and "!!!!!!" say the same.
    this.#add(start, Math.min(end, start + 3), emoticon && !this.text.startsWith('://', start));
  }

  #add(start: number, end: number, isWord: boolean): void {
    let hash = HASH_START;
    for (let at = start; at < end; at++) hash = extend(hash, this.text.charCodeAt(at));
    this.hashes.push(scramble(hash));
    this.starts.push(start);
    this.ends.push(end);
    this.isWord.push(isWord ? 1 : 0);
    if (isWord) this.words++;
  }
}
