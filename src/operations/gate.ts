import { z } from 'zod';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';
import { gateRecord } from './workspace/log-entries.js';

const flipped = z.array(
  z.object({
    id: z.string(),
    text: z.string(),
    set: z.enum(['audit', 'regression']),
    label: z.string(),
    live: z.string(),
    candidate: z.string(),
    tags: z.array(z.string()),
  }),
);

export const gateResult = field.taskResult.extend({
  ...gateRecord.shape,
  flipped: z
    .object({ newlyWrong: flipped, newlyRight: flipped })
    .describe('The cases that one version gets right and the other wrong.'),
  next: field.next,
});
export type GateResult = z.infer<typeof gateResult>;

export const gateOperation = defineWorkspaceOperation({
  name: 'gate',
  description: 'Compare a version with the live one on the newest audit and the regression set.',
  access: 'write',
  pace: 'long',
  input: z.strictObject({
    task: field.task,
    version: field.version('The version to gate. By default, the newest candidate.').optional(),
  }),
  positional: ['task', 'version'],
  output: gateResult,
  run: async (input, context) => (await import('./gate/run-gate.js')).runGate(input, context),
});
