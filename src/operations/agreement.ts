import { z } from 'zod';
import { estimate } from '../base/estimate.js';
import { agreement, agreementBrief } from '../labelling/agreement-result.js';
import { wrongLabels } from '../labelling/suspects.js';
import { top } from './check-labels.js';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';

const source = z.object({ vendor: z.string().nullable(), guideline: z.string().nullable() });
const labelShift = z.object({
  from: source,
  to: source,
  evidence: z
    .enum(['anchors', 'same-texts', 'audits'])
    .describe('The first two are proof. With audits alone, the world may have changed at the same time.'),
  audits: z.array(z.number()).describe('Those that the new source labelled.'),
  message: z.string(),
});
export type LabelShift = z.output<typeof labelShift>;

const drift = z
  .object({ time: z.string(), before: z.number(), since: z.number() })
  .describe('When accuracy on anchors fell, from what and to what.');

export const labelFindings = z.object({
  agreement: agreementBrief.nullable(),
  disputed: z
    .array(z.object({ id: z.string(), labels: z.array(z.string()) }))
    .describe('A few cases, where agreement is too low.'),
  drifting: z.array(z.object({ kind: z.enum(['labeller', 'vendor']), name: z.string(), ...drift.shape })),
  shifts: z.array(labelShift),
});
export type LabelFindings = z.output<typeof labelFindings>;

const onAnchors = z.object({
  name: z.string(),
  anchors: z.number(),
  accuracy: estimate,
  drift: drift.nullable(),
});

const output = field.taskResult.extend({
  agreement: agreement.nullable(),
  anchors: z.object({
    labellers: z.array(onAnchors.extend({ paused: z.boolean() })),
    vendors: z.array(onAnchors),
  }),
  shared: agreement.shape.vendors.describe('Each vendor against the others, on the shared samples.'),
  shifts: labelFindings.shape.shifts,
  next: field.next,
});
export type AgreementResult = z.output<typeof output>;

export const agreementOperation = defineWorkspaceOperation({
  name: 'agreement',
  description: 'Show how far labellers agree, how each does on anchors, and any shift in the labels.',
  access: 'read',
  pace: 'long',
  input: z.strictObject({
    task: field.task,
    labellers: field.names.optional().meta({
      description: "Names to show in place of their hashes. Tokens' names are known already.",
      placeholder: 'names',
    }),
  }),
  positional: ['task'],
  output,
  run: async (input, context) => (await import('./labels/label-quality.js')).showAgreement(input, context),
});

const suspectsInput = z.strictObject({
  task: field.task,
  top,
  send: field.number('Send this many of the most doubtful to the experts.').optional(),
});
export type SuspectsInput = z.output<typeof suspectsInput>;

export const suspectsOperation = defineWorkspaceOperation({
  name: 'suspects',
  description: "Rank the training set's likely wrong labels, and find duplicates that conflict.",
  access: 'write',
  pace: 'long',
  input: suspectsInput,
  positional: ['task'],
  output: field.taskResult.extend({ ...wrongLabels.shape, sent: z.number() }),
  run: async (input, context) => (await import('./labels/task-suspects.js')).findSuspects(input, context),
});
