import { quantile } from '../stats/vector.js';

/**
 * Average thresholded confidence (Garg et al. 2022): the share of current texts above the confidence that
 * the same share of the reference passes as was right. Texts tied at the threshold count in proportion.
 */
export function atc(reference: readonly number[], accuracy: number, current: readonly number[]): number {
  const threshold = quantile(reference, 1 - accuracy);
  const [before, after] = [reference, current].map((values) => ({
    above: values.filter((value) => value > threshold).length / values.length,
    tied: values.filter((value) => value === threshold).length / values.length,
  }));
  return after.above + (after.tied * (accuracy - before.above)) / before.tied;
}

/** Whether confidence is missing or so often the same that it can't rank the texts. */
export function isSaturated(confidence: readonly (number | undefined)[]): boolean {
  const known = confidence.filter((value) => value !== undefined);
  return (
    known.length < confidence.length * 0.9 || quantile(known, 0.1) >= Math.min(0.99999, quantile(known, 0.9))
  );
}
