import { z } from 'zod';
import { readOptions } from '../formats/read-options.js';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';
import { asTool } from './queue.js';
import { batchSummary } from './workspace/batches.js';
import { MOST_DRAWN } from './workspace/task-settings.js';

const input = z.strictObject({
  task: field.task,
  for: z
    .enum(['audit', 'train', 'pilot', 'shared', 'relabel'])
    .optional()
    .describe(
      "An audit measures the live model; a training batch improves the next one. A pilot is labelled twice, a shared sample once by each vendor, and a relabelling batch tests the audit's labels.",
    ),
  size: z.int().min(1).max(MOST_DRAWN).optional().meta({
    description: "How many texts, up to 10,000. By default, as the task's settings say.",
    placeholder: 'n',
  }),
  class: field.text('Search for training texts of this class, such as a rare one.'),
  like: field
    .rows('Search for training texts like the examples in this file.')
    .meta({ placeholder: 'file' })
    .optional(),
  batch: z
    .int()
    .min(1)
    .optional()
    .meta({ description: 'Write the unlabelled rest of an earlier batch again.', placeholder: 'n' }),
  out: field.path('Where to write the batch: .csv, .xlsx or .jsonl.').optional(),
  model: field
    .version('For a relabelling batch: the version whose mistakes it takes. By default, the live one.')
    .optional(),
  as: asTool,
  seed: field.seed
    .unwrap()
    .optional()
    .meta({ description: "The seed of the draw. By default, the task's.", placeholder: 'n' }),
  ...readOptions.shape,
});
export type SampleInput = z.output<typeof input>;

const output = field.taskResult.extend({
  ...batchSummary.shape,
  out: z.string().nullable(),
  reasons: z
    .record(z.string(), z.number())
    .describe('For a training batch: how many texts were picked for each reason.'),
  rows: z
    .array(
      z.object({
        id: z.string(),
        text: z.string(),
        label: z.string(),
        draw: z.string(),
        why: z.string().optional(),
      }),
    )
    .describe('The texts to label, unless they went to a file.'),
  next: field.next,
});
export type SampleResult = z.output<typeof output>;

export const sampleOperation = defineWorkspaceOperation({
  name: 'sample',
  description: 'Draw texts to label: an audit, a training batch, or texts like a class or like examples.',
  access: 'write',
  pace: 'long',
  input,
  positional: ['task'],
  output,
  run: async (input, context) => (await import('./sample/run-sample.js')).runSample(input, context),
});
