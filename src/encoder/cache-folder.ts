import { createHash, randomUUID } from 'node:crypto';
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';

const KEPT_ENCODERS = 4;
const DIGEST_BYTES = 32;

export function cacheFolder(): string {
  const { STILLTRUE_CACHE, HF_HOME } = process.env;
  if (STILLTRUE_CACHE) return resolve(STILLTRUE_CACHE);
  return HF_HOME ? resolve(HF_HOME, 'stilltrue') : envPaths('stilltrue', { suffix: '' }).cache;
}

/** Runs work on the cache. A missing file, or a full or read-only disk, gives `undefined` and no failure. */
export function ifDiskAllows<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Error && 'syscall' in error) return undefined;
    throw error;
  }
}

/** The folder for an encoder's graphs and vectors. Claiming it evicts the encoders longest unused. */
export function claimEncoderFolder(fingerprint: string): string {
  const parent = join(cacheFolder(), 'encoders');
  const folder = join(parent, fingerprint);
  ifDiskAllows(() => {
    mkdirSync(folder, { recursive: true });
    utimesSync(folder, new Date(), new Date());
    // The cache may have been pointed at a folder that holds other things.
    const others = readdirSync(parent)
      .filter((name) => /^[0-9a-f]{32}$/.test(name) && name !== fingerprint)
      .map((name) => ({ path: join(parent, name), used: statSync(join(parent, name)).mtimeMs }))
      .sort((a, b) => b.used - a.used);
    for (const { path } of others.slice(KEPT_ENCODERS - 1)) rmSync(path, { recursive: true, force: true });
  });
  return folder;
}

/** The bytes kept at `path` if they are intact. Otherwise makes them, and keeps them for next time. */
export function cachedBytes(path: string, make: () => Uint8Array): Uint8Array {
  const digest = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest();
  const kept = ifDiskAllows(() => readFileSync(path));
  if (kept && digest(kept.subarray(0, -DIGEST_BYTES)).equals(kept.subarray(-DIGEST_BYTES))) {
    return kept.subarray(0, -DIGEST_BYTES);
  }

  const bytes = make();
  const draft = `${path}.${randomUUID()}`;
  ifDiskAllows(() => {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeFileSync(draft, bytes);
      writeFileSync(draft, digest(bytes), { flag: 'a' });
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  });
  return bytes;
}
