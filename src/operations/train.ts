import { z } from 'zod';
import { METRICS } from '../classifier/expert.js';
import { trainingSummary } from '../classifier/training-summary.js';
import { readOptions } from '../formats/read-options.js';
import * as field from './fields.js';
import { defineOperation } from './operation.js';

const input = z.strictObject({
  file: field.rows('Labelled texts.'),
  out: field.path('Where to write the model.'),
  add: field
    .rows('More labelled texts, such as a filled audit batch.')
    .meta({ placeholder: 'file' })
    .optional(),
  encoder: field.encoder('A Hugging Face id, a folder, or "none". The default follows the texts.'),
  metric: z.enum(METRICS).default('macro-f1').describe('What to tune class weights and thresholds for.'),
  order: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .meta({
      description: 'The classes from lowest to highest, with commas, if they are a scale.',
      placeholder: 'classes',
    }),
  featureColumns: field.featureColumns,
  seed: field.seed,
  ...readOptions.shape,
});

/** The library returns the model, so it needs no file. */
export const trainInput = input.partial({ out: true });
export type TrainInput = z.output<typeof trainInput>;

export const trainOperation = defineOperation({
  name: 'train',
  description: 'Train a calibrated classifier, and save it as one file.',
  access: 'files',
  input,
  positional: ['file'],
  output: trainingSummary.extend({
    schemaVersion: z.literal(1),
    out: z.string(),
    notes: z.array(z.string()),
  }),
  async run(input, context) {
    const model = await (await import('./train/run-train.js')).runTrain(input, context);
    await model.close();
    return { schemaVersion: 1 as const, out: input.out, ...model.summary, notes: [...model.notes] };
  },
});
