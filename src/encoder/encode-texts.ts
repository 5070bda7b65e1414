import { setImmediate } from 'node:timers/promises';
import type { OnProgress } from '../base/progress.js';
import { type Matrix, rowOf, sharedZeros } from '../stats/matrix.js';
import { batchesOf, type TokenisedText } from './batches.js';
import type { ForwardPass } from './forward-pass.js';
import type { TokenReader } from './token-reader.js';
import type { VectorCache } from './vector-cache.js';

export interface EncodingParts {
  columns: number;
  reader: TokenReader;
  forward: ForwardPass;
  cache: Pick<VectorCache, 'read' | 'write'>;
}

/** More than there are workers, so that none waits while this thread tokenises. */
const BATCHES_IN_FLIGHT = 4;
const LOOK_UPS_BETWEEN_PAUSES = 1000;

/** Takes what it can from the cache, and encodes each other distinct text once. */
export async function encodeTexts(
  texts: readonly string[],
  { columns, reader, forward, cache }: EncodingParts,
  onProgress?: OnProgress,
): Promise<Matrix> {
  const vectors = sharedZeros(texts.length, columns);
  let done = 0;
  const report = () => onProgress?.({ step: 'Encoding texts', done, total: texts.length, unit: 'texts' });

  const missing = new Map<string, number[]>();
  for (const [row, text] of texts.entries()) {
    const rows = missing.get(text);
    if (rows) rows.push(row);
    else if (cache.read(text, rowOf(vectors, row))) done++;
    else missing.set(text, [row]);
    if ((row + 1) % LOOK_UPS_BETWEEN_PAUSES === 0) await setImmediate();
  }
  report();

  function* tokenised(): Generator<TokenisedText> {
    for (const text of missing.keys()) yield { text, ids: reader.read(text) };
  }
  // The loops share one generator, so a failure in one of them ends the others.
  const batches = batchesOf(tokenised());
  async function encodeBatches(): Promise<void> {
    for (const batch of batches) {
      const values = await forward(batch.map(({ ids }) => ids));
      for (const [index, { text }] of batch.entries()) {
        const vector = values.subarray(index * columns, (index + 1) * columns);
        cache.write(text, vector);
        for (const row of missing.get(text) ?? []) {
          rowOf(vectors, row).set(vector);
          done++;
        }
      }
      report();
    }
  }
  await Promise.all(Array.from({ length: BATCHES_IN_FLIGHT }, encodeBatches));
  return vectors;
}
