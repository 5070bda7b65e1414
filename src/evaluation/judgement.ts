import { z } from 'zod';
import { estimate, interval } from '../base/estimate.js';
import { VERDICTS } from '../base/verdict.js';

/** By default, how much worse than the live model a candidate may be. */
export const MARGIN = 0.02;
/** By default, how much higher its calibration error may be. */
export const CALIBRATION_RISE = 0.05;

const outcome = z.enum(VERDICTS);
const change = interval.describe('Candidate less live, on the same rows, with its 95% interval.');
const comparison = z.object({ live: estimate, candidate: estimate, change }).nullable();

export const judgement = z.object({
  verdict: outcome,
  labelsNeeded: z
    .number()
    .nullable()
    .describe('With insufficient evidence: about how many more labels would settle it.'),
  checks: z.array(z.object({ name: z.string(), outcome, detail: z.string() })),
  overall: z.object({ accuracy: comparison, macroF1: comparison }),
  slices: z.array(
    z.object({
      kind: z.enum(['class', 'stratum', 'tag']),
      name: z.string(),
      labelled: z.number(),
      live: z.number().describe('F1 for a class, and accuracy otherwise.'),
      candidate: z.number(),
      change,
      worse: z.boolean().describe('By more than the margin, after allowing for the number of slices.'),
    }),
  ),
  regression: z.object({
    cases: z.number(),
    newlyWrong: z.number(),
    newlyRight: z.number(),
    allowed: z.number(),
  }),
  calibration: z.object({ live: z.number(), candidate: z.number() }).nullable(),
});
export type Judgement = z.infer<typeof judgement>;
