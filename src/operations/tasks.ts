import { z } from 'zod';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';

export const tasksOperation = defineWorkspaceOperation({
  name: 'tasks',
  description: "List the workspace's tasks, each with its classes and live version.",
  access: 'read',
  roles: ['client', 'labeller'],
  pace: 'instant',
  input: z.strictObject({}),
  positional: [],
  output: field.result.extend({
    tasks: z.array(z.object({ task: z.string(), classes: z.array(z.string()), live: z.number() })),
  }),
  async run(_, context) {
    const tasks = await (await import('./workspace/task.js')).openTasks(context);
    return {
      ...field.RESULT,
      tasks: tasks.map(({ name, classes, live }) => ({ task: name, classes: classes.names, live })),
    };
  },
});
