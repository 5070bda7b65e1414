import { createHash } from 'node:crypto';
import { closeSync, constants, mkdirSync, openSync, readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { ifDiskAllows } from './cache-folder.js';

const MAX_BYTES = 512 * 2 ** 20;
const BUCKETS = 1024;
const TAG_BYTES = 8;
const SEAL_BYTES = 16;
const NO_TAG = Buffer.alloc(TAG_BYTES);

/**
 * Vectors on disk, by the hash of their text. The hash picks a bucket: a file with a table of tags and a
 * fixed number of slots, which bounds the size. Each slot is sealed with a hash of its text and vector, so
 * that racing or killed writers can cause a miss but never a wrong vector, and nothing needs a lock.
 */
export class VectorCache {
  readonly #folder: string;
  readonly #slots: number;
  readonly #slotBytes: number;

  constructor(folder: string, columns: number, maxBytes = MAX_BYTES) {
    this.#folder = folder;
    this.#slotBytes = SEAL_BYTES + 4 * columns;
    const fitting = Math.floor(maxBytes / BUCKETS / (TAG_BYTES + this.#slotBytes));
    this.#slots = Math.max(1, Math.min(fitting, 256));
    ifDiskAllows(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  }

  /** Fills `vector` if the text is known, and tells whether it was. */
  read(text: string, vector: Float32Array): boolean {
    const key = keyOf(text);
    const found = this.#inBucket(key, constants.O_RDONLY, (file, tags) => {
      const slot = findTag(tags, key);
      if (slot < 0) return false;
      const record = Buffer.alloc(this.#slotBytes);
      readSync(file, record, 0, record.length, tags.length + slot * this.#slotBytes);
      const bytes = record.subarray(SEAL_BYTES);
      if (!seal(key, bytes).equals(record.subarray(0, SEAL_BYTES))) return false;
      bytesOf(vector).set(bytes);
      return true;
    });
    return found === true;
  }

  write(text: string, vector: Float32Array): void {
    const key = keyOf(text);
    this.#inBucket(key, constants.O_RDWR | constants.O_CREAT, (file, tags) => {
      // A full bucket gives up a slot at random, so a pass over too many texts still leaves some hits.
      const slot = [findTag(tags, key), findTag(tags, NO_TAG)].find((at) => at >= 0) ?? key[10] % this.#slots;
      const record = Buffer.concat([seal(key, bytesOf(vector)), bytesOf(vector)]);
      writeSync(file, record, 0, record.length, tags.length + slot * this.#slotBytes);
      writeSync(file, key, 0, TAG_BYTES, slot * TAG_BYTES);
    });
  }

  #inBucket<T>(key: Buffer, flags: number, work: (file: number, tags: Buffer) => T): T | undefined {
    return ifDiskAllows(() => {
      const file = openSync(join(this.#folder, String(key.readUInt16LE(TAG_BYTES) % BUCKETS)), flags);
      try {
        const tags = Buffer.alloc(this.#slots * TAG_BYTES);
        readSync(file, tags, 0, tags.length, 0);
        return work(file, tags);
      } finally {
        closeSync(file);
      }
    });
  }
}

function keyOf(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

function seal(key: Buffer, vector: Uint8Array): Buffer {
  return createHash('sha256').update(key).update(vector).digest().subarray(0, SEAL_BYTES);
}

function findTag(tags: Buffer, key: Buffer): number {
  const [low, high] = [key.readInt32LE(0), key.readInt32LE(4)];
  for (let at = 0; at < tags.length; at += TAG_BYTES) {
    if (tags.readInt32LE(at) === low && tags.readInt32LE(at + 4) === high) return at / TAG_BYTES;
  }
  return -1;
}

function bytesOf(vector: Float32Array): Uint8Array {
  return new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength);
}
