import { z } from 'zod';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';

const input = z.strictObject({
  task: field.task.optional().describe("A task's or a catalogue's name. Without one, all of them."),
  retryAfter: z.int().min(0).max(10_000).default(0).meta({
    description: 'Leave a task alone for this long after its routine has failed.',
    placeholder: 'minutes',
  }),
});
export type RoutineInput = z.output<typeof input>;

const output = field.result.extend({
  tasks: z.array(
    z.object({
      task: z.string(),
      did: z.array(z.string()),
      raised: z.array(z.string()).describe('The kinds of the new alerts.'),
      failure: z.string().nullable(),
    }),
  ),
  delivered: z.number(),
});
export type RoutineResult = z.output<typeof output>;
export type Round = RoutineResult['tasks'][number];

export const routineOperation = defineWorkspaceOperation({
  name: 'routine',
  description:
    'Do what is due: check drift, draw batches, retrain, gate and send alerts. A server does this by itself.',
  access: 'write',
  pace: 'long',
  input,
  positional: ['task'],
  output,
  run: async (input, context) => (await import('./routine/run-routine.js')).runRoutine(input, context),
});
