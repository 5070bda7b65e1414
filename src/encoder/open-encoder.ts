import type { OnProgress } from '../base/progress.js';
import type { Encoder } from './encoder.js';

export interface OpenEncoderOptions {
  /** Told of downloads, in bytes. */
  onProgress?: OnProgress;
}

/**
 * Opens a BERT, RoBERTa, XLM-R or DistilBERT checkpoint, given as a folder or a Hugging Face id.
 * Throws an `InputError`: `encoder-unavailable` when it can't be fetched, `bad-encoder` when it can't be used.
 */
export async function openEncoder(source: string, options: OpenEncoderOptions = {}): Promise<Encoder> {
  // Imported here so that a run without an encoder never pays for one.
  const { locateCheckpoint } = await import('./locate-checkpoint.js');
  const { startEncoder } = await import('./start-encoder.js');
  return startEncoder(await locateCheckpoint(source, options.onProgress));
}
