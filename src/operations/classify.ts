import { z } from 'zod';
import { shown } from '../base/shown.js';
import { ABSTAIN_REASONS, TIERS } from '../base/tiers.js';
import * as field from './fields.js';
import { corpusOptions } from './import.js';
import { defineWorkspaceOperation } from './operation.js';

export const MOST_TEXTS = 1000;
const LONGEST_TEXT = 100_000;

const text = z.string().max(LONGEST_TEXT);
const key = z.union([z.string().max(500), z.int()]);
const share = z.number().min(0).max(1);

const givenText = z.strictObject(
  {
    text,
    id: key.nullish().describe('Yours, by which labels can come later. Sending it again adds no traffic.'),
    time: z.string().max(100).nullish().describe('ISO 8601, in UTC unless it has a zone. By default, now.'),
    language: z.string().max(100).nullish(),
    item: key.nullish().describe('What the text is about.'),
    rating: z.number().nullish(),
    metadata: z
      .record(z.string(), z.unknown())
      .nullish()
      .describe('Any other columns, for rules, features and strata.'),
    prediction: z
      .string()
      .max(1000)
      .nullish()
      .describe("Your model's, where the live model is known by its predictions."),
    confidence: share.nullish(),
    scores: z.record(z.string(), share).nullish(),
  },
  {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `Other columns, such as ${shown(issue.keys[0])}, go inside "metadata"`
        : undefined,
  },
);
export type GivenText = z.output<typeof givenText>;

/** What is recorded of every answer. */
export const answerRecord = z.object({
  answer: z.string().nullable().describe('The class to act on, or null when the cascade abstains.'),
  abstainReason: z.enum(ABSTAIN_REASONS).nullable(),
  tier: z.enum(TIERS).describe('Who had the last word.'),
  version: z.number().describe('The live version.'),
  source: z.string().nullable().describe("The rule, or the LLM and its prompt's version."),
  confidence: z
    .number()
    .nullable()
    .describe("The live model's in its own prediction, whichever tier answered."),
  cached: z
    .enum(['exact', 'near'])
    .nullable()
    .describe("Whether the LLM's reply was to this text earlier, or to a near-duplicate."),
  cost: z.number(),
});

const cascadeAnswer = z.object({
  id: z.string().nullable(),
  ...answerRecord.shape,
  prediction: z.string().nullable().describe("The live model's best class, even when it abstains."),
  scores: z.record(z.string(), z.number()).nullable(),
});
export type CascadeAnswer = z.output<typeof cascadeAnswer>;

const input = z.strictObject({
  task: field.task,
  texts: z
    .array(z.union([text, givenText]))
    .min(1)
    .max(MOST_TEXTS)
    .describe('Up to 1,000 texts: strings, or objects with a "text".'),
  record: z
    .boolean()
    .default(true)
    .describe('Whether the texts count as traffic, and are stored with their answers.'),
  modelOnly: z.boolean().optional().describe('Ask the live model alone: no rule and no LLM.'),
});
export type ClassifyInput = z.output<typeof input>;

const output = field.taskResult.extend({
  answers: z.array(cascadeAnswer).describe('In the order of the texts.'),
});
export type ClassifyResult = z.output<typeof output>;

// Importing is asynchronous even when the module is there, which would be felt on every request.
let handler: typeof import('./cascade/classify-texts.js') | undefined;

export const classifyOperation = defineWorkspaceOperation({
  name: 'classify',
  description:
    'Classify texts by the cascade: rules, the live model, then any LLM. A doubtful text abstains.',
  access: 'write',
  roles: ['client'],
  pace: 'instant',
  input,
  positional: ['task', 'texts'],
  output,
  async run(input, context) {
    handler ??= await import('./cascade/classify-texts.js');
    return handler.classifyTexts(input, context);
  },
});

const fileInput = z.strictObject({
  task: field.task,
  file: field.rows('The texts to classify.'),
  out: field.path('Write to this .jsonl, .csv or .xlsx file in place of standard output.').optional(),
  dryRun: z.boolean().optional().describe('Store nothing. Without it, the texts count as traffic.'),
  ...corpusOptions.omit({ vendor: true, guideline: true, labeller: true, tags: true }).shape,
});
export type ClassifyFileInput = z.output<typeof fileInput>;

const fileOutput = field.taskResult.extend({
  out: z.string().nullable(),
  rows: z.number(),
  answered: z.partialRecord(z.enum(TIERS), z.number()),
  abstained: z.number(),
  cost: z.number(),
  recorded: z.boolean(),
});
export type ClassifyFileResult = z.output<typeof fileOutput>;

export const classifyFileOperation = defineWorkspaceOperation({
  name: 'classify',
  description: "Take a file through the task's cascade: one JSON line a row, in the input's order.",
  access: 'write',
  input: fileInput,
  positional: ['task', 'file'],
  output: fileOutput,
  run: async (input, context) => (await import('./cascade/classify-file.js')).classifyFile(input, context),
});
