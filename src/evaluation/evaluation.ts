import { z } from 'zod';
import { estimate } from '../base/estimate.js';
import { calibration } from './calibration.js';
import { figures } from './figures.js';

export const evaluation = figures.extend({
  schemaVersion: z.literal(1),
  name: z.string(),
  rows: z.number().describe('The labelled rows, all of which were scored.'),
  remembered: z
    .number()
    .describe('Rows that the model was trained on, scored by their out-of-fold predictions.'),
  answered: z
    .object({ share: z.number(), accuracy: estimate.nullable() })
    .describe('The rows that did not abstain.'),
  withinOne: estimate.nullable().describe('For ordered classes: the share that is right or one step off.'),
  classes: z.array(
    z.object({
      name: z.string(),
      rows: z.number(),
      predicted: z.number(),
      precision: estimate.nullable().describe('Null for a class that was never predicted.'),
      recall: estimate.nullable().describe('Null, like f1, for a class with no rows.'),
      f1: estimate.nullable(),
    }),
  ),
  languages: z.array(figures.extend({ language: z.string(), rows: z.number() })),
  confusion: z
    .array(z.array(z.number()))
    .describe('Rows are labels and columns predictions, ordered as classes.'),
  calibration,
  baselines: z.object({ majority: figures, ngrams: figures }),

  notes: z.array(z.string()),
});
export type Evaluation = z.infer<typeof evaluation>;
