import { z } from 'zod';
import { retrainDecision } from '../drift/retrain-decision.js';
import * as field from './fields.js';
import { gateResult } from './gate.js';
import { defineWorkspaceOperation } from './operation.js';

const input = z.strictObject({
  task: field.task,
  ifNeeded: z
    .boolean()
    .optional()
    .describe('Do nothing unless the decision in status says so, as for a scheduled run.'),
  recalibrate: z
    .boolean()
    .optional()
    .describe("Only refit the live model's confidence, on half of the newest audit."),
  promote: z
    .boolean()
    .optional()
    .describe('Promote the candidate if it passes. An outside live model is never replaced this way.'),
  encoder: field.encoder('A Hugging Face id, a folder, or "none". By default, as at init.'),
  seed: field.seed
    .unwrap()
    .optional()
    .meta({ description: "The seed of training. By default, the task's.", placeholder: 'n' }),
});
export type RetrainInput = z.output<typeof input>;

const output = field.taskResult.extend({
  did: z
    .enum(['trained', 'recalibrated', 'reused', 'nothing'])
    .describe('"reused": a candidate had learned from these very labels already.'),
  decision: retrainDecision,
  version: z.number().nullable(),
  source: z.string().nullable(),
  verdict: gateResult.shape.verdict.nullable(),
  gate: gateResult.nullable(),
  promoted: z.boolean(),
  next: field.next,
});
export type RetrainResult = z.output<typeof output>;

export const retrainOperation = defineWorkspaceOperation({
  name: 'retrain',
  description: 'Train a candidate on the training set, and gate it.',
  access: 'write',
  pace: 'long',
  input,
  positional: ['task'],
  output,
  run: async (input, context) => (await import('./retrain/run-retrain.js')).runRetrain(input, context),
});
