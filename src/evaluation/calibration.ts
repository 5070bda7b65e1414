import { z } from 'zod';

const BINS = 10;

export const calibration = z.object({
  error: z.number().describe('The mean gap between confidence and accuracy, over ten bins of equal width.'),
  bins: z.array(z.object({ rows: z.number(), confidence: z.number(), accuracy: z.number() })),
});
export type Calibration = z.infer<typeof calibration>;

/** Expected calibration error (Naeini, Cooper and Hauskrecht 2015) of the predicted class's confidence. */
export function measureCalibration(confidence: ArrayLike<number>, right: ArrayLike<number>): Calibration {
  const totals = Array.from({ length: BINS }, () => ({ rows: 0, confidence: 0, right: 0 }));
  for (let row = 0; row < confidence.length; row++) {
    const bin = totals[Math.min(BINS - 1, Math.floor(confidence[row] * BINS))];
    bin.rows++;
    bin.confidence += confidence[row];
    bin.right += right[row];
  }
  return {
    error: totals.reduce((gap, bin) => gap + Math.abs(bin.confidence - bin.right), 0) / confidence.length,
    bins: totals
      .filter(({ rows }) => rows > 0)
      .map(({ rows, confidence, right }) => ({
        rows,
        confidence: confidence / rows,
        accuracy: right / rows,
      })),
  };
}
