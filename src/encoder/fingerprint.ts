import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readingEncoderFile } from './bad-encoder.js';
import { cachedBytes, cacheFolder } from './cache-folder.js';
import type { Checkpoint } from './checkpoint.js';

/** Raise this with any change to tokenising, truncating, quantising or pooling that moves a vector. */
const RECIPE = 1;

export function fingerprintOf(
  checkpoint: Checkpoint,
  reading: { prefix: string; maxTokens: number },
): string {
  const files = [...checkpoint.weightFiles, ...checkpoint.tokenizerFiles].map(fileDigest);
  const parts = [RECIPE, checkpoint.architecture, files, reading.prefix, reading.maxTokens];
  return sha256(JSON.stringify(parts)).slice(0, 32);
}

/** A file's SHA-256, remembered for as long as the file is untouched. */
export function fileDigest(path: string): string {
  return readingEncoderFile(path, () => {
    const { size, ino, mtimeMs, ctimeMs } = statSync(path);
    const state = sha256(JSON.stringify([path, size, ino, mtimeMs, ctimeMs]));
    return Buffer.from(cachedBytes(join(cacheFolder(), 'digests', state), () => hashFile(path))).toString(
      'hex',
    );
  });
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

function hashFile(path: string): Uint8Array {
  const hash = createHash('sha256');
  const block = Buffer.allocUnsafe(1 << 20);
  const file = openSync(path, 'r');
  try {
    for (let read = readSync(file, block); read > 0; read = readSync(file, block)) {
      hash.update(block.subarray(0, read));
    }
  } finally {
    closeSync(file);
  }
  return hash.digest();
}
