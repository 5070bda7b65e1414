import { z } from 'zod';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';

const output = field.taskResult.extend({
  classes: z.array(
    z.object({
      name: z.string(),
      formerly: z.array(z.string()).describe('Earlier names, and classes merged into it.'),
      trainingLabels: z.number(),
    }),
  ),
});
export type ClassesResult = z.output<typeof output>;

const handlers = () => import('./upkeep/change-classes.js');

export const listClassesOperation = defineWorkspaceOperation({
  name: 'class list',
  description: "List the task's classes, with their earlier names.",
  access: 'read',
  roles: ['client', 'labeller'],
  input: z.strictObject({ task: field.task }),
  positional: ['task'],
  output,
  run: async ({ task }, context) => (await handlers()).listClasses(task, context),
});

export const addClassOperation = defineWorkspaceOperation({
  name: 'class add',
  description: 'Add a class, which labels may then use.',
  access: 'write',
  input: z.strictObject({ task: field.task, name: field.name('The new class.') }),
  positional: ['task', 'name'],
  output,
  run: async ({ task, name }, context) =>
    (await handlers()).changeClasses(task, { kind: 'class-added', name }, context),
});

export const renameClassOperation = defineWorkspaceOperation({
  name: 'class rename',
  description: 'Rename a class. Files and models that use the old name still mean it.',
  access: 'write',
  input: z.strictObject({
    task: field.task,
    name: field.name('The class.'),
    to: field.name('Its new name.'),
  }),
  positional: ['task', 'name', 'to'],
  output,
  run: async ({ task, ...names }, context) =>
    (await handlers()).changeClasses(task, { kind: 'class-renamed', ...names }, context),
});

export const mergeClassOperation = defineWorkspaceOperation({
  name: 'class merge',
  description: 'Count one class as another from now on, in every figure. The labels keep what was said.',
  access: 'write',
  input: z.strictObject({
    task: field.task,
    name: field.name('The class to merge away.'),
    into: field.name('The class that stays.'),
  }),
  positional: ['task', 'name', 'into'],
  output,
  run: async ({ task, name, into }, context) =>
    (await handlers()).changeClasses(task, { kind: 'class-merged', name, to: into }, context),
});
