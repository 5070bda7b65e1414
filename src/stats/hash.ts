/** Spreads every bit of a 32-bit integer over the others (MurmurHash3's finaliser). */
export function scramble(value: number): number {
  let hash = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/** A 32-bit hash of two 32-bit integers, in which their order counts. */
export function combine(first: number, second: number): number {
  return scramble((Math.imul(first, 0x9e3779b1) + second) | 0);
}

export const HASH_START = 0x811c9dc5 | 0;

/** Adds one character to a running FNV-1a hash. */
export function extend(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

/** Two 32-bit hashes as one 53-bit whole number, which is wide enough to stand for a row. */
export function widen(high: number, low: number): number {
  return (scramble(high) >>> 11) * 2 ** 32 + (scramble(low) >>> 0);
}

/** A 53-bit hash of a string. Not for secrets. */
export function hashString(text: string): number {
  let high = 0x2545f491;
  let low = HASH_START;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    high = Math.imul(high ^ code, 0x5bd1e995) ^ (high >>> 15);
    low = extend(low, code);
  }
  return widen(high, low);
}

/** A 53-bit hash of a 53-bit hash and a whole number such as a seed. */
export function salt(hash: number, value: number): number {
  const mixed = combine(value | 0, (value / 2 ** 32) | 0);
  const low = combine(hash | 0, mixed);
  const high = combine((hash / 2 ** 32) | 0, low);
  return widen(high, low ^ high);
}
