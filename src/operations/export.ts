import { z } from 'zod';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';
import { asTool } from './queue.js';

const input = z.strictObject({
  task: field.task,
  out: field.path(
    'A .jsonl or .jsonl.gz file takes everything. A .csv or .xlsx takes the texts and their labels.',
  ),
  as: asTool,
  only: z
    .enum(['train', 'audit', 'regression', 'anchor', 'gate'])
    .optional()
    .describe(
      'Only the labelled texts of one role; or for "gate" the texts, unlabelled, that an outside candidate must predict.',
    ),
});
export type ExportInput = z.output<typeof input>;

const output = field.taskResult.extend({
  out: z.string(),
  whole: z.boolean().describe('Whether the task can be made again from it.'),
  texts: z.number(),
});
export type ExportResult = z.output<typeof output>;

export const exportOperation = defineWorkspaceOperation({
  name: 'export',
  description:
    'Write a task, with its texts, labels, batches, models and log, as a file that import takes back.',
  access: 'read',
  pace: 'long',
  input,
  positional: ['task'],
  output,
  run: async (input, context) => (await import('./export/run-export.js')).runExport(input, context),
});
