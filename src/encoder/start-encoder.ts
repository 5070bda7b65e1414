import { join } from 'node:path';
import { pooledLayers } from './architecture.js';
import { brokenEncoder } from './bad-encoder.js';
import { claimEncoderFolder } from './cache-folder.js';
import type { Checkpoint } from './checkpoint.js';
import { encodeTexts } from './encode-texts.js';
import type { Encoder } from './encoder.js';
import { fingerprintOf } from './fingerprint.js';
import { splitMultiply } from './split-multiply.js';
import { textPrefix } from './text-prefix.js';
import { type Reading, TokenReader } from './token-reader.js';
import { VectorCache } from './vector-cache.js';
import { readVocabulary } from './vocabulary.js';
import { WorkerPool } from './worker-pool.js';

const MAX_TOKENS = 256;

export async function startEncoder(checkpoint: Checkpoint): Promise<Encoder> {
  const { depth, width, positions } = checkpoint.architecture;
  const reading = { prefix: textPrefix(checkpoint), maxTokens: Math.min(MAX_TOKENS, positions) };
  const fingerprint = fingerprintOf(checkpoint, reading);
  const folder = claimEncoderFolder(fingerprint);
  const layers = pooledLayers(depth);
  const columns = layers.length * width;

  const { pool, runtime, reader, forward } = await startWorkers({ checkpoint, graphFolder: folder }, reading);
  // The runtimes round differently, and a hit must give just what a miss would.
  const cache = new VectorCache(join(folder, `vectors-${runtime}`), columns);

  return {
    source: checkpoint.source,
    fingerprint,
    layers,
    width,
    maxTokens: reading.maxTokens,
    countTokens: (text) => reader.read(text).length,
    encode: (texts, onProgress) => encodeTexts(texts, { columns, reader, forward, cache }, onProgress),
    multiply: splitMultiply((a, b, transpose) => pool.run('multiply', a, b, transpose)),
    close: () => pool.close(),
  };
}

export async function startWorkers(model: ConstructorParameters<typeof WorkerPool>[0], reading: Reading) {
  const { checkpoint } = model;
  const pool = new WorkerPool(model);
  async function loadReader() {
    return new TokenReader(readVocabulary(checkpoint), reading);
  }
  // The workers load the weights while this thread loads the vocabulary.
  const [runtime, reader] = await Promise.all([pool.ready(), loadReader()]).catch(async (error) => {
    await pool.close();
    throw error;
  });

  async function forward(texts: readonly number[][]): Promise<Float32Array> {
    const vectors = await pool.run('forward', texts);
    if (vectors.every(Number.isFinite)) return vectors;
    throw brokenEncoder(checkpoint.folder, 'its weights give values that are not finite');
  }
  return { pool, runtime, reader, forward };
}
