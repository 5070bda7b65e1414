import type { OnProgress } from '../base/progress.js';
import type { Matrix } from '../stats/matrix.js';
import { encodeTexts } from './encode-texts.js';
import { fingerprintOf } from './fingerprint.js';
import { readHead } from './head.js';
import { locateCheckpoint } from './locate-checkpoint.js';
import { startWorkers } from './start-encoder.js';

const MAX_TOKENS = 512;
const NO_CACHE = { read: () => false, write() {} };

/** A checkpoint with a head of its own, run as `transformers` runs it. */
export interface SequenceClassifier {
  source: string;
  fingerprint: string;
  labels: string[];
  /** One row a text, and one column a label. */
  logits(texts: readonly string[], onProgress?: OnProgress): Promise<Matrix>;
  close(): Promise<void>;
}

export async function openSequenceClassifier(
  source: string,
  onProgress?: OnProgress,
): Promise<SequenceClassifier> {
  const checkpoint = await locateCheckpoint(source, onProgress);
  const head = readHead(checkpoint);
  const reading = {
    prefix: '',
    maxTokens: Math.min(MAX_TOKENS, checkpoint.architecture.positions),
    startOnly: true,
  };
  const fingerprint = fingerprintOf(checkpoint, reading);
  const { pool, reader, forward } = await startWorkers({ checkpoint, graphFolder: '', head }, reading);
  const parts = { columns: head.labels.length, reader, forward, cache: NO_CACHE };
  return {
    source: checkpoint.source,
    fingerprint,
    labels: head.labels,
    logits: (texts, onProgress) => encodeTexts(texts, parts, onProgress),
    close: () => pool.close(),
  };
}
