import { z } from 'zod';
import { evaluation } from '../evaluation/evaluation.js';
import { readOptions } from '../formats/read-options.js';
import * as field from './fields.js';
import { defineOperation } from './operation.js';
import { minConfidence } from './predict.js';

const input = z.strictObject({
  model: field.model('A model from "stilltrue train".'),
  file: field.rows('Labelled texts.'),
  report: field.report,
  minConfidence,
  encoder: field.movedEncoder,
  ...readOptions.shape,
});
export type EvaluateInput = z.output<typeof input>;

export const evaluateOperation = defineOperation({
  name: 'evaluate',
  description: 'Score a model on labelled texts, by class and language, beside two baselines.',
  access: 'files',
  input,
  positional: ['model', 'file'],
  output: evaluation,
  run: async (input, context) => (await import('./evaluate/run-evaluate.js')).runEvaluate(input, context),
});
