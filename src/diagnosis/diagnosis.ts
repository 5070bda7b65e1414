import { z } from 'zod';
import { CAUSE_NAMES, CAUSE_SOURCES } from '../base/causes.js';
import { estimate } from '../base/estimate.js';
import { labelNoise } from '../evaluation/label-noise.js';

export const cause = z.enum(CAUSE_NAMES);

export const mistake = z.object({
  id: z.string(),
  text: z.string(),
  label: z.string(),
  predicted: z.string(),
  cause,
  by: z.enum(CAUSE_SOURCES).describe("Only a person's cause is confirmed."),
  why: z.string(),
});
export type Mistake = z.infer<typeof mistake>;

export const diagnosis = z.object({
  mistakes: z.number().describe('Those that were given a cause.'),
  plan: z
    .array(
      z.object({
        cause,
        mistakes: z.number(),
        confirmed: z.number().describe('The rest are only proposed.'),
        share: estimate.describe('Of the error.'),
        action: z.string(),
        mostGain: z.number().describe('The macro-F1 won if every one of them were mended.'),
        example: z.string(),
      }),
    )
    .describe('The largest gain first, and the unexplained last.'),
  noise: labelNoise.nullable().describe('Null until ten mistakes are relabelled blind.'),
  weakSlices: z.array(
    z.object({
      name: z.string(),
      kind: z.enum(['metadata', 'phrase', 'cluster']),
      rows: z.number().describe('In the half that confirmed it, which its figures are from.'),
      accuracy: estimate,
      elsewhere: estimate,
    }),
  ),
  merges: z.array(
    z.object({
      classes: z.array(z.string()),
      reason: z.enum(['same-action', 'confused', 'rare']),
      macroF1: z.number().describe("With the model's answers merged, and no retraining."),
      gain: z.number(),
    }),
  ),
  newClasses: z
    .array(z.object({ words: z.array(z.string()), texts: z.number(), examples: z.array(z.string()) }))
    .describe('For intents: groups of like texts that the model is unsure of.'),
});
export type Diagnosis = z.infer<typeof diagnosis>;
