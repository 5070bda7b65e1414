import { z } from 'zod';
import { cause, diagnosis, mistake } from '../diagnosis/diagnosis.js';
import { modelCard } from '../diagnosis/model-card.js';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';

const triage = () => import('./errors/triage.js');
const version = field.version('The live one by default.').optional();

export const showErrorsOperation = defineWorkspaceOperation({
  name: 'errors show',
  description:
    "Group a version's mistakes by cause into a plan, with weak slices and classes to merge or add.",
  access: 'read',
  pace: 'long',
  input: z.strictObject({ task: field.task, version }),
  positional: ['task', 'version'],
  output: field.taskResult.extend({
    version: z.number(),
    on: z.string(),
    ...diagnosis.shape,
    next: field.next,
  }),
  run: async (input, context) => (await triage()).showErrors(input, context),
});

export const reviewErrorsOperation = defineWorkspaceOperation({
  name: 'errors review',
  description:
    'List the next fifty mistakes with a proposed cause each, from the evidence and from an LLM if there is one.',
  access: 'write',
  pace: 'long',
  input: z.strictObject({ task: field.task, version }),
  positional: ['task', 'version'],
  output: field.taskResult.extend({ mistakes: z.array(mistake), unconfirmed: z.number(), next: field.next }),
  run: async (input, context) => (await triage()).reviewErrors(input, context),
});

const confirmInput = z.strictObject({
  task: field.task,
  ids: field.names
    .optional()
    .meta({ description: 'The texts. By default, all that the last review listed.', placeholder: 'ids' }),
  cause: cause.optional().describe('Their cause, in place of the proposed one.'),
  regression: z.boolean().default(false).describe('Also send them to the regression set.'),
});
export type ConfirmInput = z.output<typeof confirmInput>;

export const confirmCausesOperation = defineWorkspaceOperation({
  name: 'errors confirm',
  description: 'Confirm or change the causes of mistakes.',
  access: 'write',
  input: confirmInput,
  positional: ['task'],
  output: field.taskResult.extend({ confirmed: z.number() }),
  run: async (input, context) => (await triage()).confirmCauses(input, context),
});

const cardInput = z.strictObject({
  task: field.task,
  version,
  out: field.path('Write it to a file: Markdown if that ends in .md, and otherwise HTML.').optional(),
});
export type CardInput = z.output<typeof cardInput>;

export const cardOperation = defineWorkspaceOperation({
  name: 'card',
  description: "Show a version's model card: its evidence, and what is missing.",
  access: 'read',
  pace: 'long',
  input: cardInput,
  positional: ['task', 'version'],
  output: field.taskResult.extend({ version: z.number(), card: modelCard, out: z.string().nullable() }),
  run: async (input, context) => (await import('./errors/version-card.js')).showCard(input, context),
});
