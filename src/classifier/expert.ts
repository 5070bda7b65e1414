import type { Matrix } from '../stats/matrix.js';
import type { Splits } from './splits.js';

/** What training aims at, and so how much a rare class counts. */
export const METRICS = ['macro-f1', 'accuracy'] as const;
export type Metric = (typeof METRICS)[number];

/** What every part of a model learns from. */
export interface Lesson {
  labels: Int32Array;
  classes: number;
  splits: Splits;
  metric: Metric;
  seed: number;
}

/** One part of a model: its weights from every row, and its logits for rows that it had not seen. */
export interface Expert<Weights> {
  weights: Weights;
  outOfFold: Matrix;
  /** From the fit that left out the latest rows. Only theirs mean anything. */
  latest: Matrix;
}
