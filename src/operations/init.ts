import { z } from 'zod';
import { MODEL_KINDS } from '../base/tiers.js';
import * as field from './fields.js';
import { corpusOptions } from './import.js';
import { outsideOptions } from './model.js';
import { defineWorkspaceOperation } from './operation.js';
import { scorecard } from './workspace/log-entries.js';
import { settingOptions } from './workspace/task-settings.js';

const input = z.strictObject({
  task: field.task,
  from: field
    .rows('Labelled texts from when the model was right, or an export.')
    .meta({ placeholder: 'file' }),
  test: field
    .rows('The test set, kept out of training. Rows whose "split" is "test" are taken as one too.')
    .meta({ placeholder: 'file' })
    .optional(),
  model: field
    .model(
      '"logged" for your own model, known by its predictions; a model file, a checkpoint or an endpoint; or "train". By default "logged" if the file has predictions, else "train".',
    )
    .meta({ placeholder: 'logged|train|file|folder|url', harmless: ['logged', 'train'] })
    .optional(),
  encoder: field.encoder('A Hugging Face id, a folder, or "none". The default follows the texts.'),
  ...outsideOptions.shape,
  seed: field.seed,
  ...corpusOptions.shape,
  ...settingOptions,
});
export type InitInput = z.output<typeof input>;

const output = field.taskResult.extend({
  restored: z.boolean().describe('Whether the file was an export, from which the whole task was made.'),
  texts: z.number(),
  classes: z.array(z.string()),
  encoder: z.string().nullable().describe('The one that monitoring is pinned to.'),
  model: z.object({ version: z.number(), kind: z.enum(MODEL_KINDS), source: z.string() }),
  figures: scorecard.nullable(),
  next: field.next,
});
export type InitResult = z.output<typeof output>;

export const initOperation = defineWorkspaceOperation({
  name: 'init',
  description: 'Make a task from its labelled history, with its first live model.',
  access: 'write',
  pace: 'long',
  input,
  positional: ['task'],
  output,
  run: async (input, context) => (await import('./init/run-init.js')).runInit(input, context),
});
