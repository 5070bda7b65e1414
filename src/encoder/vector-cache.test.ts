import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { encoderSandbox } from '../../test/support/encoder-sandbox.js';
import { claimEncoderFolder } from './cache-folder.js';
import { VectorCache } from './vector-cache.js';

it('stays within its size, and never gives one text the vector of another', () => {
  const folder = encoderSandbox();
  const writers = [new VectorCache(folder, 2, 70_000), new VectorCache(folder, 2, 70_000)];
  const numbers = [...Array(5000).keys()];
  for (const n of numbers) writers[n % 2].write(`text ${n}`, Float32Array.of(n, -n));

  const vector = new Float32Array(2);
  const hits = numbers.flatMap((n) => (writers[0].read(`text ${n}`, vector) ? [vector[0] - n] : []));
  expect(hits.length).toBeGreaterThan(1800);
  expect(new Set(hits)).toEqual(new Set([0]));
  const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThanOrEqual(70_000);
});

it('misses a half-written vector, and mends it on the next write', () => {
  const folder = encoderSandbox();
  const cache = new VectorCache(folder, 2);
  cache.write('text', Float32Array.of(1, 2));
  const path = join(folder, readdirSync(folder)[0]);
  writeFileSync(path, Buffer.concat([readFileSync(path).subarray(0, -4), Buffer.alloc(4)]));

  const vector = new Float32Array(2);
  expect(cache.read('text', vector)).toBe(false);
  cache.write('text', Float32Array.of(1, 2));
  expect([cache.read('text', vector), ...vector]).toEqual([true, 1, 2]);
});

it('keeps the four encoders that were opened last', () => {
  encoderSandbox();
  const folders = [...'abcade'].map((letter, time) => {
    const folder = claimEncoderFolder(letter.repeat(32));
    utimesSync(folder, time, time);
    return folder;
  });
  expect(folders.map((folder) => existsSync(folder))).toEqual([true, false, true, true, true, true]);
});
