// The entry for serverless and edge code. Nothing that it imports may touch Node, the network or a disk.
import { InputError } from './base/errors.js';
import { modelFromBytes } from './classifier/model-file.js';
import { type Prediction, type PredictOptions, predictionWriter } from './classifier/prediction.js';
import { Scorer } from './classifier/scorer.js';

export type { Prediction, PredictOptions };
export { InputError };

export interface NgramModel {
  readonly classes: string[];
  predict(text: string, options?: PredictOptions): Prediction;
}

/** Opens the bytes of a model that was trained with `--encoder none`. */
export function loadModel(bytes: Uint8Array | ArrayBuffer): NgramModel {
  const data = modelFromBytes(new Uint8Array(bytes));
  if (data.vectors) {
    throw new InputError(
      'bad-model',
      `This model needs the encoder ${data.vectors.encoder.source}, which stilltrue/predict can't run.`,
      'Train it with --encoder none, or import loadModel from "stilltrue".',
    );
  }
  const scorer = new Scorer(data);
  const write = predictionWriter(data);
  return {
    classes: data.summary.classes.map(({ name }) => name),
    predict: (text, options) => write(scorer.score([{ text, metadata: options?.metadata }])[0], options),
  };
}
