import { combine, scramble } from '../stats/hash.js';
import { indices } from '../stats/random.js';
import { Tokens } from './tokens.js';

const BINS = 32;
const BAND = 4;
const EMPTY = 0x7fffffff;
/** The share of words and pairs of words that two texts must have in common. */
const SIMILAR = 0.7;

/**
 * For each text, the first text of its group of near-duplicates. MinHash with one permutation
 * (Li, Owen and Zhang 2012) and banding keep the work linear.
 */
export function nearDuplicateGroups(texts: readonly string[]): Int32Array {
  const tokens = new Tokens();
  const sketches = new Int32Array(texts.length * BINS).fill(EMPTY);
  const sketchAt = (row: number) => sketches.subarray(row * BINS, (row + 1) * BINS);
  texts.forEach((text, row) => {
    fillSketch(tokens.read(text), sketchAt(row));
  });

  const parents = indices(texts.length);
  const rootOf = (row: number): number => {
    let root = row;
    while (parents[root] !== root) root = parents[root] = parents[parents[root]];
    return root;
  };
  for (let band = 0; band < BINS; band += BAND) {
    const firstWith = new Map<number, number>();
    for (let row = 0; row < texts.length; row++) {
      const key = bandKey(sketches, row * BINS + band);
      const other = firstWith.get(key);
      if (other === undefined) firstWith.set(key, row);
      else if (overlap(sketchAt(row), sketchAt(other)) >= SIMILAR) {
        const [a, b] = [rootOf(row), rootOf(other)];
        parents[Math.max(a, b)] = Math.min(a, b);
      }
    }
  }
  return parents.map((_, row) => rootOf(row));
}

export function sketchOf(text: string): Int32Array {
  const sketch = new Int32Array(BINS).fill(EMPTY);
  fillSketch(new Tokens().read(text), sketch);
  return sketch;
}

/** Near-duplicates very likely have one of these in common. */
export function bandsOf(sketch: Int32Array): number[] {
  return Array.from({ length: BINS / BAND }, (_, band) => combine(band, bandKey(sketch, band * BAND)));
}

function bandKey(sketches: Int32Array, first: number): number {
  let key = 0;
  for (let bin = first; bin < first + BAND; bin++) key = combine(key, sketches[bin]);
  return key;
}

function fillSketch(tokens: Tokens, sketch: Int32Array): void {
  const add = (hash: number) => {
    sketch[hash & (BINS - 1)] = Math.min(sketch[hash & (BINS - 1)], hash >>> 2);
  };
  let previous = 0;
  for (let i = 0; i < tokens.length; i++) {
    if (!tokens.isWord.items[i]) continue;
    const word = tokens.hashes.items[i];
    add(word);
    if (previous !== 0) add(combine(previous, word));
    previous = word;
  }
  // An empty bin borrows from a filled one, marked negative, or all short texts would share their empty bands.
  for (let bin = 0; bin < BINS && previous !== 0; bin++) {
    for (let attempt = 0; sketch[bin] === EMPTY; attempt++) {
      const lender = sketch[scramble(bin * 4096 + attempt) & (BINS - 1)];
      if (lender >= 0 && lender !== EMPTY) sketch[bin] = ~lender;
    }
  }
}

/** The share of words and pairs of words that two sketched texts have in common. */
export function overlap(a: Int32Array, b: Int32Array): number {
  let shared = 0;
  let filled = 0;
  for (let bin = 0; bin < BINS; bin++) {
    if (a[bin] < 0 && b[bin] < 0) continue;
    filled++;
    if (a[bin] === b[bin]) shared++;
  }
  return shared / filled;
}
