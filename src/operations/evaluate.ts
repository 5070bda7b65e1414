import { z } from 'zod';
import { TASK_KINDS } from '../base/causes.js';
import { modelCard } from '../diagnosis/model-card.js';
import { evaluation } from '../evaluation/evaluation.js';
import { readOptions } from '../formats/read-options.js';
import * as field from './fields.js';
import { defineOperation } from './operation.js';
import { minConfidence } from './predict.js';

const input = z.strictObject({
  model: field.model('A model from "stilltrue train".'),
  file: field.rows('Labelled texts.'),
  report: field
    .path('Also write the model card: Markdown if the name ends in .md, and otherwise HTML.')
    .optional(),
  errors: z.boolean().default(false).describe('Also group the mistakes by cause, and look for weak slices.'),
  mistakes: field
    .path('Write the mistakes, each with a proposed cause and a column to confirm it in.')
    .optional(),
  causes: field.rows('That file, with causes filled in.').optional(),
  relabel: field.path('Write some mistakes and agreements, to be labelled again blind.').optional(),
  relabelled: field.rows('That file, labelled.').optional(),
  kind: z.enum(TASK_KINDS).optional().describe('What the classes are. By default it is guessed.'),
  actions: field.names.optional().meta({
    description: 'What each class leads to, as in refund=billing,charge=billing.',
    placeholder: 'pairs',
  }),
  minConfidence,
  encoder: field.movedEncoder,
  ...readOptions.shape,
});
export type EvaluateInput = z.output<typeof input>;

const output = evaluation.extend({
  card: modelCard.nullable().describe('With a report, or any option about errors.'),
});
export type EvaluateResult = z.output<typeof output>;

export const evaluateOperation = defineOperation({
  name: 'evaluate',
  description: 'Score a model on labelled texts, by class and language, beside two baselines.',
  access: 'files',
  input,
  positional: ['model', 'file'],
  output,
  run: async (input, context) => (await import('./evaluate/run-evaluate.js')).runEvaluate(input, context),
});
