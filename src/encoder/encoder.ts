import type { OnProgress } from '../base/progress.js';
import type { Matrix, Multiply } from '../stats/matrix.js';

/** Enough to fetch an encoder again, and to tell whether two sets of vectors may be compared. */
export interface EncoderIdentity {
  /** A Hugging Face id, or the absolute path of a folder. */
  source: string;
  /** Covers the weights, the tokenizer and the way that texts are read and pooled. */
  fingerprint: string;
}

/** A frozen transformer that turns texts into vectors. */
export interface Encoder extends EncoderIdentity {
  /** The layers that are pooled, counted from 1: up to four, evenly spaced, ending with the last. */
  readonly layers: readonly number[];
  /** The width of one pooled layer. */
  readonly width: number;
  /** The most tokens that are read of one text. */
  readonly maxTokens: number;
  /** How many tokens are read of a text, which is what encoding it costs. Exact, and cheap. */
  countTokens(text: string): number;
  /** One row a text: the pooled layers side by side, in shared memory. A row never depends on the other texts. */
  encode(texts: readonly string[], onProgress?: OnProgress): Promise<Matrix>;
  /** Matrix products on the same runtime, which is many times faster than a loop. */
  readonly multiply: Multiply;
  /** Frees the worker. An idle encoder never keeps the process alive, closed or not. */
  close(): Promise<void>;
}
