import { rowOf } from '../stats/matrix.js';
import { argmax, clamp, softmax, sum } from '../stats/vector.js';
import type { Decider } from './decider.js';
import type { ModelData } from './model-data.js';

// From a quarter to four, in steps of 4%.
const TEMPERATURES = Array.from({ length: 65 }, (_, step) => 2 ** ((step - 32) / 16));

export const tempered = (scores: Float32Array, temperature: number) =>
  softmax(scores.map((score) => Math.log(score + 1e-12) / temperature));

/** The temperature (Guo et al. 2017) under which confidence best predicts being right, on weighted rows. */
export function fitTemperature(
  rows: readonly { predicted: number; scores: Float32Array; label: number; weight: number }[],
): number {
  const likelihood = (temperature: number) =>
    sum(
      rows.map(({ predicted, scores, label, weight }) => {
        const confidence = clamp(tempered(scores, temperature)[predicted], 1e-6, 1 - 1e-6);
        return weight * Math.log(predicted === label ? confidence : 1 - confidence);
      }),
    );
  return TEMPERATURES[argmax(TEMPERATURES.map(likelihood))];
}

/** The same model with its confidence tempered. Class weights are tempered too, so no prediction changes. */
export function withTemperature(data: ModelData, temperature: number): ModelData {
  const divided = (values: Float32Array) => values.map((value) => value / temperature);
  const temper = ({ blend, classWeights }: Decider): Decider => ({
    blend: { weights: blend.weights.map(divided), biases: divided(blend.biases) },
    classWeights: classWeights.map((weight) => weight ** (1 / temperature)),
  });
  const scores = { ...data.memory.scores, values: data.memory.scores.values.slice() };
  for (let row = 0; row < scores.rows; row++)
    rowOf(scores, row).set(tempered(rowOf(scores, row), temperature));
  return {
    ...data,
    ngrams: { ...data.ngrams, decider: temper(data.ngrams.decider) },
    vectors: data.vectors && { ...data.vectors, decider: temper(data.vectors.decider) },
    numbers: data.numbers && {
      ...data.numbers,
      decider: temper(data.numbers.decider),
      textScale: data.numbers.textScale * temperature,
    },
    memory: { ...data.memory, scores },
  };
}
