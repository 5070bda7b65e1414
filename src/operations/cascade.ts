import { z } from 'zod';
import { estimate } from '../base/estimate.js';
import { ABSTAIN_REASONS, TIERS } from '../base/tiers.js';
import { rule } from '../classifier/cascade/rule.js';
import { answerRecord } from './classify.js';
import { taskLlm } from './configure.js';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';
import { certificate } from './workspace/log-entries.js';

const figures = z.object({
  texts: z.number().describe('Those on which it had the last word.'),
  answered: z.number(),
  share: z.number().describe('Its hit rate: the share of all texts that it answered.'),
  cacheHitRate: z.number().nullable().describe('The share of texts for an LLM that needed no call.'),
  cost: z.number(),
  audited: z
    .object({
      labelled: z.number(),
      answered: estimate.nullable().describe('As a share of the traffic that the audit stands for.'),
      accuracy: estimate.nullable().describe('Among its answers. Null with under ten labels.'),
    })
    .nullable(),
});

const shown = field.taskResult.extend({
  version: z.number(),
  threshold: z.object({
    value: z.number(),
    maxError: z.number().nullable(),
    certificate: certificate.nullable(),
  }),
  strongBelow: z.number(),
  rules: z.array(rule),
  llms: z.array(taskLlm),
  days: z.number(),
  tiers: z.array(z.object({ tier: z.enum(TIERS), ...figures.shape })),
  whole: figures,
  abstained: z.partialRecord(z.enum(ABSTAIN_REASONS), z.number()),
  audit: z
    .object({
      batch: z.number(),
      unserved: z.number().describe('Its texts that were imported, and are scored as answered today.'),
    })
    .nullable(),
  today: z.object({
    calls: z.number(),
    mostCalls: z.number(),
    failures: z.number(),
    refusals: z.number(),
    cost: z.number(),
    budget: z.number(),
  }),
});
export type CascadeResult = z.output<typeof shown>;

export const cascadeOperation = defineWorkspaceOperation({
  name: 'cascade',
  description: "Show the cascade: each tier's share of the answers, its cost, and its accuracy on the audit.",
  access: 'read',
  pace: 'long',
  input: z.strictObject({
    task: field.task,
    days: z.int().min(1).max(3660).optional().meta({
      description: "The days of answers to count. By default, the task's window.",
      placeholder: 'n',
    }),
  }),
  positional: ['task'],
  output: shown,
  run: async (input, context) => (await import('./cascade/show-cascade.js')).showCascade(input, context),
});

const certifyInput = z.strictObject({
  task: field.task,
  maxError: z.number().min(0.001).max(0.5).optional().meta({
    description: "The share of the model's answers that may be wrong. By default, the one last certified.",
    placeholder: 'share',
  }),
  off: z.boolean().optional().describe('Go back to --min-confidence.'),
});
export type CertifyInput = z.output<typeof certifyInput>;

const certified = field.taskResult.extend({
  certificate: certificate.nullable(),
  threshold: z.number().describe('The one in force now.'),
  next: field.next,
});
export type CertifyResult = z.output<typeof certified>;

export const certifyOperation = defineWorkspaceOperation({
  name: 'certify',
  description:
    "Set the lowest threshold at which the audit shows the live model's error to be within a rate.",
  access: 'write',
  pace: 'long',
  input: certifyInput,
  positional: ['task'],
  output: certified,
  run: async (input, context) => (await import('./cascade/certify-version.js')).runCertify(input, context),
});

const answersInput = z.strictObject({ task: field.task, ...field.paging.shape });
export type AnswersInput = z.output<typeof answersInput>;

const answers = field.taskResult.extend({
  answers: z.array(z.object({ id: z.string(), text: z.string(), time: z.string(), ...answerRecord.shape })),
  nextCursor: field.nextCursor,
});
export type AnswersResult = z.output<typeof answers>;

export const answersOperation = defineWorkspaceOperation({
  name: 'answers',
  description: 'List what the cascade has answered, newest first, each with its tier and versions.',
  access: 'read',
  input: answersInput,
  positional: ['task'],
  output: answers,
  run: async (input, context) => (await import('./cascade/show-cascade.js')).listAnswers(input, context),
});
