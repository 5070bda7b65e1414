import { z } from 'zod';
import { readOptions } from '../formats/read-options.js';
import { agreement } from '../labelling/agreement-result.js';
import { wrongLabels } from '../labelling/suspects.js';
import * as field from './fields.js';
import { defineOperation } from './operation.js';

export const top = z
  .int()
  .min(0)
  .max(1_000_000)
  .default(100)
  .meta({ description: 'How many likely wrong labels to list; 0 trains no model.', placeholder: 'n' });

const input = z.strictObject({
  file: field.rows(
    'Labelled texts. For agreement, several labels a text: in a "votes" list, in rows that share an id, or from a labelling tool.',
  ),
  top,
  out: field.path('Write each text once, with the label that its votes come to.').optional(),
  voteColumns: field.names
    .optional()
    .meta({ description: "Columns that each hold one labeller's labels.", placeholder: 'columns' }),
  order: field.names.optional().meta({
    description: 'The classes from lowest to highest, if they are a scale; or "none".',
    placeholder: 'classes',
  }),
  encoder: field.encoder('A Hugging Face id, a folder, or "none". The default follows the texts.'),
  seed: field.seed,
  ...readOptions.shape,
});
export type CheckLabelsInput = z.output<typeof input>;

const output = field.result.extend({
  name: z.string(),
  texts: z.number(),
  labels: z.number(),
  classes: z.array(z.string()),
  agreement: agreement.nullable().describe('Null with under ten texts that have two labels.'),
  ...wrongLabels.shape,
  out: z.string().nullable(),
});
export type CheckLabelsResult = z.output<typeof output>;

export const checkLabelsOperation = defineOperation({
  name: 'check-labels',
  description: 'Measure how far labellers agree, and rank the labels that are likely wrong.',
  access: 'files',
  input,
  positional: ['file'],
  output,
  run: async (input, context) =>
    (await import('./labels/run-check-labels.js')).runCheckLabels(input, context),
});
