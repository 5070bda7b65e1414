/** AVX2 adds two 8-bit products in 16 bits, which weights of the full 127 could overflow. */
const WEIGHT_LIMIT = 63;

export interface QuantisedWeights {
  /** Inputs by outputs: the transpose of how checkpoints store them. */
  values: Int8Array;
  /** One for each output. */
  scales: Float32Array;
}

export function quantise(weights: Float32Array, outputs: number, inputs: number): QuantisedWeights {
  const values = new Int8Array(weights.length);
  const scales = new Float32Array(outputs);
  for (let output = 0; output < outputs; output++) {
    const row = weights.subarray(output * inputs, (output + 1) * inputs);
    let largest = 0;
    for (let input = 0; input < inputs; input++) largest = Math.max(largest, Math.abs(row[input]));
    scales[output] = largest === 0 ? 1 : largest / WEIGHT_LIMIT;
    const scale = scales[output];
    for (let input = 0; input < inputs; input++) {
      values[input * outputs + output] = Math.floor(row[input] / scale + 0.5);
    }
  }
  return { values, scales };
}
