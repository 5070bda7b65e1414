import { z } from 'zod';
import { DISPUTE_REASONS } from '../base/causes.js';
import { TOOLS } from '../formats/tool-records.js';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';
import { batchSummary } from './workspace/batches.js';
import { MOST_DRAWN } from './workspace/task-settings.js';

const handlers = () => import('./queue/run-queue.js');

const labeller = field.text("Who is labelling. On a server, the token's name.");
const vendor = field.text('The vendor, for a file that any of its labellers may fill.');
const batch = field.number('Only from this batch. By default pilots, then audits, then the rest.').optional();
const tags = field.names
  .optional()
  .meta({ description: 'Tags for the text, such as irony or slang.', placeholder: 'tags' });
const state = z
  .enum(['leased', 'held-by-others', 'finished', 'paused'])
  .describe('Why there is no text, where there is none.');

export const asTool = z.enum(TOOLS).optional().describe("Write a labelling tool's file.");

const queueState = field.taskResult.extend({
  batches: z.array(
    batchSummary.extend({
      secondsOwed: z.number(),
      leased: z.number(),
      overdue: z.boolean().describe('Open for over five working days.'),
    }),
  ),
  disputes: z.number().describe('The texts that wait for an expert.'),
});
export type QueueState = z.output<typeof queueState>;

export const showQueueOperation = defineWorkspaceOperation({
  name: 'queue show',
  description: 'Show the open batches, and how many texts wait for an expert.',
  access: 'read',
  roles: ['labeller'],
  input: z.strictObject({ task: field.task }),
  positional: ['task'],
  output: queueState,
  run: async (input, context) => (await handlers()).showQueue(input, context),
});

const leaseInput = z.strictObject({
  task: field.task,
  labeller,
  size: z
    .int()
    .min(1)
    .max(100)
    .default(10)
    .meta({ description: 'How many texts, with those that the labeller holds already.', placeholder: 'n' }),
  batch,
});
export type LeaseInput = z.output<typeof leaseInput>;

const leased = field.taskResult.extend({
  state,
  texts: z.array(z.object({ ticket: z.string(), text: z.string() })),
  until: z.string(),
  classes: z.array(z.string()),
  guidelines: z.number().describe("The guidelines' version."),
});
export type LeaseResult = z.output<typeof leased>;

export const leaseOperation = defineWorkspaceOperation({
  name: 'queue lease',
  description: "Take the next texts to label, blind: with no model's guess and nobody's answer.",
  access: 'write',
  roles: ['labeller'],
  input: leaseInput,
  positional: ['task'],
  output: leased,
  run: async (input, context) => (await handlers()).leaseToLabeller(input, context),
});

const answerInput = z.strictObject({
  task: field.task,
  ticket: field.name("The leased text's ticket."),
  label: field.name('A class, or "skip".'),
  tags,
  labeller,
});
export type AnswerInput = z.output<typeof answerInput>;

export const answerOperation = defineWorkspaceOperation({
  name: 'queue answer',
  description: 'Label a leased text. The same answer again changes nothing, and another corrects it.',
  access: 'write',
  roles: ['labeller'],
  input: answerInput,
  positional: ['task', 'ticket', 'label'],
  output: field.taskResult.extend({ ticket: z.string(), label: z.string().nullable() }),
  run: async (input, context) => (await handlers()).answerTicket(input, context),
});

const fileInput = z.strictObject({
  task: field.task,
  out: field.path('Where to write them: .csv, .xlsx, .json or .jsonl.'),
  vendor,
  labeller,
  size: z
    .int()
    .min(1)
    .max(2 * MOST_DRAWN)
    .default(MOST_DRAWN)
    .meta({ description: 'The most texts to take.', placeholder: 'n' }),
  batch,
  as: asTool,
});
export type LeaseFileInput = z.output<typeof fileInput>;

export const leaseFileOperation = defineWorkspaceOperation({
  name: 'queue export',
  description: 'Lease texts to a vendor or a labeller as a file, with any anchors that are due mixed in.',
  access: 'write',
  input: fileInput,
  positional: ['task'],
  output: field.taskResult.extend({ state, texts: z.number(), out: z.string().nullable(), next: field.next }),
  run: async (input, context) => (await handlers()).leaseToFile(input, context),
});

export const releaseOperation = defineWorkspaceOperation({
  name: 'queue release',
  description: 'Give back the texts that a labeller or a vendor holds.',
  access: 'write',
  roles: ['labeller'],
  input: z.strictObject({ task: field.task, labeller, vendor }),
  positional: ['task'],
  output: field.taskResult.extend({ released: z.number() }),
  run: async (input, context) => (await handlers()).releaseLeases(input, context),
});

const disputesInput = z.strictObject({ task: field.task, ...field.paging.shape });
export type DisputesInput = z.output<typeof disputesInput>;

const disputes = field.taskResult.extend({
  total: z.number(),
  disputes: z.array(
    z.object({
      id: z.string(),
      text: z.string(),
      reason: z.enum(DISPUTE_REASONS),
      labels: z.array(z.string().nullable()).describe('Null is a skip.'),
    }),
  ),
  nextCursor: field.nextCursor,
});
export type DisputeList = z.output<typeof disputes>;

export const disputesOperation = defineWorkspaceOperation({
  name: 'queue disputes',
  description: 'List the texts that wait for an expert: disagreements, skips, rare classes and suspects.',
  access: 'read',
  roles: ['labeller'],
  input: disputesInput,
  positional: ['task'],
  output: disputes,
  run: async (input, context) => (await import('./queue/disputes.js')).showDisputes(input, context),
});

const rulingInput = z.strictObject({
  task: field.task,
  id: field.name("The text's id."),
  label: field.name('Its class, or "skip" to leave it as it is.'),
  example: field.text('Add it to the guidelines as an example, with this reason.', 'why'),
  tags,
  labeller,
});
export type RulingInput = z.output<typeof rulingInput>;

export const rulingOperation = defineWorkspaceOperation({
  name: 'queue rule',
  description: "Give an expert's ruling on a text. Only another ruling replaces it.",
  access: 'write',
  roles: ['labeller'],
  input: rulingInput,
  positional: ['task', 'id', 'label'],
  output: field.taskResult.extend({ id: z.string(), label: z.string().nullable(), guidelines: z.number() }),
  run: async (input, context) => (await import('./queue/disputes.js')).rule(input, context),
});

const [role, activity] = [z.enum(['labeller', 'expert']), z.enum(['active', 'paused'])];
const labellerInput = z.strictObject({
  task: field.task,
  name: field.name('Their name, or the #id that "stilltrue agreement" shows.'),
  vendor: field.text('The vendor that they work for, or "none".'),
  role: role.optional().describe('An expert sees disputes, and rules on them.'),
  state: activity.optional().describe('A paused labeller gets no texts. Their labels stay.'),
});
export type LabellerInput = z.output<typeof labellerInput>;

export const labellerOperation = defineWorkspaceOperation({
  name: 'labeller',
  description: "Set a labeller's vendor, make them an expert, or pause them.",
  access: 'write',
  input: labellerInput,
  positional: ['task', 'name'],
  output: field.taskResult.extend({
    name: z.string(),
    id: z.string(),
    vendor: z.string().nullable(),
    role,
    state: activity,
  }),
  run: async (input, context) => (await handlers()).setLabeller(input, context),
});
