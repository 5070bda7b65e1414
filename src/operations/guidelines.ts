import { z } from 'zod';
import { MOST_GUIDELINE_CHARACTERS } from '../classifier/cascade/prompt.js';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';

const handlers = () => import('./upkeep/change-guidelines.js');

const guidelinesInput = z.strictObject({
  task: field.task,
  file: field.path('A text or Markdown file.').optional(),
  text: z
    .string()
    .max(MOST_GUIDELINE_CHARACTERS)
    .optional()
    .meta({ description: 'The guidelines themselves, in up to 8,000 characters.', placeholder: 'text' }),
  dropExamples: z.boolean().optional().describe('Leave out the examples that rulings have added.'),
});
export type GuidelinesInput = z.output<typeof guidelinesInput>;

const guidelines = field.taskResult.extend({
  version: z.number().describe('0 while there are none.'),
  text: z.string().nullable(),
  examples: z.array(z.object({ id: z.string(), text: z.string(), label: z.string(), why: z.string() })),
});
export type GuidelinesResult = z.output<typeof guidelines>;

export const showGuidelinesOperation = defineWorkspaceOperation({
  name: 'guidelines show',
  description: 'Show what the classes mean.',
  access: 'read',
  roles: ['labeller'],
  input: guidelinesInput.pick({ task: true }),
  positional: ['task'],
  output: guidelines,
  run: async (input, context) => (await handlers()).showGuidelines(input, context),
});

export const setGuidelinesOperation = defineWorkspaceOperation({
  name: 'guidelines set',
  description: 'Say what the classes mean, for labellers and LLMs. Each change is a new version.',
  access: 'write',
  input: guidelinesInput,
  positional: ['task', 'file'],
  output: guidelines,
  run: async (input, context) => (await handlers()).setGuidelines(input, context),
});
