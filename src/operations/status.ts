import { z } from 'zod';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';
import { taskStatus } from './status/status-result.js';

const allTasks = z.object({
  schemaVersion: z.literal(1),
  tasks: z.array(taskStatus),
  notes: z.array(z.string()),
});
export type WorkspaceStatus = z.infer<typeof allTasks>;

export const statusOperation = defineWorkspaceOperation({
  name: 'status',
  description: 'Tell whether the live model is still right, whether to retrain, and the next thing to do.',
  access: 'read',
  pace: 'long',
  roles: ['client'],
  input: z.strictObject({
    task: field.task.optional().describe("The task's name. Without one, every task in brief."),
  }),
  positional: ['task'],
  output: z.union([taskStatus, allTasks]),
  run: async (input, context) => (await import('./status/run-status.js')).runStatus(input.task, context),
});
