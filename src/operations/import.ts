import { z } from 'zod';
import { readOptions } from '../formats/read-options.js';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';
import { batchSummary } from './workspace/batches.js';

const column = (what: string) =>
  field.text(`The column with ${what}, or "none".`).meta({ group: 'Reading files:' });

/** How a file's rows become texts and labels, for `init` and `import`. */
export const corpusOptions = z.object({
  vendor: field.text("Who supplied the labels, where the file doesn't say."),
  guideline: field.text('The version of the guidelines that they followed, likewise.', 'version'),
  labeller: field.text('Who labelled, likewise. Only a hash of the name is stored.'),
  tags: field.names
    .optional()
    .meta({ description: 'Tags for every label, such as irony or slang.', placeholder: 'tags' }),
  at: field.text('The time of texts that have none. By default, now.', 'time'),
  itemColumn: column('what the text is about'),
  ratingColumn: column('the star rating'),
  ...readOptions.shape,
});
export type CorpusOptions = z.output<typeof corpusOptions>;

export const defer = z
  .boolean()
  .optional()
  .describe('Leave monitoring to the next status, as when more files follow.');

const input = z.strictObject({
  task: field.task,
  file: field.rows('Texts, labels, a filled batch, logged predictions or an export.'),
  role: z
    .enum(['train', 'regression', 'anchor'])
    .optional()
    .describe('What the labelled rows are for. New texts then do not count as traffic.'),
  drawn: z
    .enum(['random'])
    .optional()
    .describe('Declare that the labelled rows are a random sample of traffic: an audit of your own.'),
  model: field.version('The version that made the logged predictions. By default, the live one.').optional(),
  addClasses: z
    .boolean()
    .optional()
    .describe('Take labels and predictions that are not classes yet as new classes.'),
  ratingsAsLabels: z
    .boolean()
    .optional()
    .describe('Label the unlabelled rows from their star ratings, for training.'),
  ruling: z
    .boolean()
    .optional()
    .describe("Take the labels as an expert's rulings, which stand whatever else is said."),
  correct: z
    .boolean()
    .optional()
    .describe("Let the file's times and predictions replace those that are stored."),
  defer,
  ...corpusOptions.shape,
});
export type ImportInput = z.output<typeof input>;

const output = field.taskResult.extend({
  file: z.string(),
  rows: z.number(),
  changed: z.boolean().describe('False when the workspace had it all already.'),
  restored: z.boolean().describe('Whether the file was an export, from which the whole task was made.'),
  texts: z.number().describe('New texts.'),
  labels: z.number().describe('New labels, corrections included.'),
  corrections: z.number(),
  redated: z.number().describe('Stored texts whose time was corrected.'),
  skips: z.number(),
  predictions: z.number(),
  moved: z.number().describe('Stored texts that changed role.'),
  classesAdded: z.array(z.string()),
  batches: z.array(batchSummary).describe('The batches that it filled in.'),
  retired: z.array(z.number()).describe('Older audits whose texts may now join training.'),
  next: field.next,
});
export type ImportResult = z.output<typeof output>;

export const importOperation = defineWorkspaceOperation({
  name: 'import',
  description: 'Add texts, labels, a filled batch or logged predictions: all of the file, or nothing.',
  access: 'write',
  pace: 'long',
  input,
  positional: ['task', 'file'],
  output,
  run: async (input, context) => (await import('./import/run-import.js')).runImport(input, context),
});
