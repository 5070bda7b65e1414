import { z } from 'zod';
import { figures } from '../evaluation/figures.js';
import { METRICS } from './expert.js';

/** Under this many examples, a class is seldom learned well. */
export const ENOUGH_EXAMPLES = 20;

export const trainingSummary = z.object({
  rows: z.number(),
  classes: z.array(z.object({ name: z.string(), rows: z.number() })),
  ordered: z.boolean().describe('Whether the classes are a scale, listed from lowest to highest.'),
  needExamples: z.array(z.string()).describe(`The classes with fewer than ${ENOUGH_EXAMPLES} rows.`),
  encoder: z.string().nullable(),
  features: z.array(z.string()).optional().describe('The numeric columns that it reads beside the text.'),
  metric: z.enum(METRICS),
  seed: z.number(),
  heldOut: figures.extend({
    method: z.enum(['latest', 'folds']).describe('The newest fifth of the rows, or every row out of fold.'),
    rows: z.number(),
    calibrationError: z.number(),
    ngramBaseline: figures,
  }),
});
export type TrainingSummary = z.infer<typeof trainingSummary>;
