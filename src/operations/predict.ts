import { z } from 'zod';
import { MIN_CONFIDENCE } from '../classifier/prediction.js';
import { readOptions } from '../formats/read-options.js';
import * as field from './fields.js';
import { defineOperation } from './operation.js';

export const minConfidence = field.share(MIN_CONFIDENCE, 'Abstain under this calibrated confidence.');

const input = z.strictObject({
  model: field.model('A model from "stilltrue train".'),
  file: field.rows('The texts to classify.'),
  out: field.path('Write to this .jsonl, .csv or .xlsx file in place of standard output.').optional(),
  minConfidence,
  encoder: field.movedEncoder,
  ...readOptions.shape,
});
export type PredictInput = z.output<typeof input>;

const output = z.object({
  schemaVersion: z.literal(1),
  out: z.string().nullable(),
  rows: z.number(),
  abstained: z.object({ empty: z.number(), unfamiliar: z.number(), doubtful: z.number() }),
  notes: z.array(z.string()),
});
export type PredictOutput = z.output<typeof output>;

export const predictOperation = defineOperation({
  name: 'predict',
  description: "Classify texts: one JSON line a row, in the input's order.",
  access: 'files',
  input,
  positional: ['model', 'file'],
  output,
  run: async (input, context) => (await import('./predict/run-predict.js')).runPredict(input, context),
});
