export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** 0 for no values. */
export function mean(values: ArrayLike<number>): number {
  return sum(values) / (values.length || 1);
}

/** The sample variance, or 0 for fewer than two values. */
export function variance(values: ArrayLike<number>): number {
  const centre = mean(values);
  let total = 0;
  for (let i = 0; i < values.length; i++) total += (values[i] - centre) ** 2;
  return total / Math.max(1, values.length - 1);
}

/** Two running sums, so that the additions do not wait for each other. */
export function dot(a: Float64Array, b: Float64Array): number {
  let even = 0;
  let odd = 0;
  let at = 0;
  for (; at + 1 < a.length; at += 2) {
    even += a[at] * b[at];
    odd += a[at + 1] * b[at + 1];
  }
  return even + odd + (at < a.length ? a[at] * b[at] : 0);
}

/** The place of the first largest value. */
export function argmax(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

/** The value that `share` of the values lie below. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))];
}

export function clamp(value: number, low = 0, high = 1): number {
  return Math.min(high, Math.max(low, value));
}

/** Turns logits into probabilities, in place. */
export function softmax<Values extends Float32Array | Float64Array>(logits: Values): Values {
  const top = logits[argmax(logits)];
  let total = 0;
  for (let k = 0; k < logits.length; k++) {
    // With many classes most are negligible, and the exponential is the cost.
    logits[k] = logits[k] - top < -25 ? 1e-11 : Math.exp(logits[k] - top);
    total += logits[k];
  }
  for (let k = 0; k < logits.length; k++) logits[k] /= total;
  return logits;
}

/** How often each of the values 0 to `kinds` - 1 occurs. */
export function tally(values: ArrayLike<number>, kinds: number): Int32Array {
  const counts = new Int32Array(kinds);
  for (let i = 0; i < values.length; i++) counts[values[i]]++;
  return counts;
}
