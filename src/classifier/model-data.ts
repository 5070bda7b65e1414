import type { EncoderIdentity } from '../encoder/encoder.js';
import type { Matrix } from '../stats/matrix.js';
import type { Decider, Decisions } from './decider.js';
import type { NumericFeatures } from './numeric-features.js';
import type { TrainingSummary } from './training-summary.js';
import type { VectorSpace } from './vector-views.js';
import type { VocabularyData } from './vocabulary.js';

/** All that a model has learned. It holds no text. */
export interface ModelData {
  /** In the order of every matrix's columns. */
  classes: string[];
  summary: TrainingSummary;
  ngrams: {
    vocabulary: VocabularyData;
    weights: Matrix;
    /** For the n-grams alone: the whole model where there is no encoder, else its baseline. */
    decider: Decider;
    coverageBar: number;
  };
  vectors?: {
    encoder: EncoderIdentity;
    space: VectorSpace;
    heads: Matrix[];
    /** For the n-grams and the heads together. */
    decider: Decider;
    cosineBar: number;
  };
  numbers?: NumericFeatures;
  /** The training rows by hash, with what each one's text predicted while it was held out. */
  memory: Decisions & { keys: Float64Array; ngramPredicted: Int32Array };
}
