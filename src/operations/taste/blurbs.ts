import { z } from 'zod';
import { interval } from '../../base/estimate.js';
import { VERDICTS } from '../../base/verdict.js';
import { llmInput } from '../configure.js';
import * as field from '../fields.js';
import { defineCatalogueOperation } from './define.js';
import * as taste from './taste-fields.js';

const handlers = () => import('./blurbs/templates.js');

const template = z.object({
  version: z.number(),
  isLive: z.boolean(),
  template: z.string(),
  model: z.string(),
  judge: z.string(),
  verdict: z.enum(VERDICTS),
  summary: z.string(),
  score: interval.nullable().describe("The judge's mean, from 1 to 5."),
});
const templates = taste.tasteResult.extend({ templates: z.array(template).describe('Newest first.') });
export type Templates = z.output<typeof templates>;

const setInput = z.strictObject({
  catalogue: taste.catalogue,
  template: field
    .line(4000)
    .optional()
    .meta({ description: 'What the LLM is told to write. Default: as before.', placeholder: 'text' }),
  model: field.text("The provider's name for the model. Default: the LLM before."),
  ...llmInput.pick({ provider: true, url: true, keyVariable: true }).shape,
  judgeModel: field.text(
    'The model that judges, at the same address. Default: the judge before, or else the writer.',
  ),
  candidate: z
    .boolean()
    .optional()
    .describe('Do not make it live if it passes, so that it can be tried in a split.'),
});
export type TemplateInput = z.output<typeof setInput>;

export const setBlurbsOperation = defineCatalogueOperation({
  name: 'taste blurbs set',
  description: 'Pin a template and an LLM as a new version, which goes live if a judge passes it.',
  access: 'write',
  needsToken: true,
  pace: 'long',
  input: setInput,
  positional: ['catalogue'],
  output: templates,
  run: async (input, context) => (await import('./blurbs/add-template.js')).addTemplate(input, context),
});

export const listBlurbsOperation = defineCatalogueOperation({
  name: 'taste blurbs list',
  description: 'List the templates, with their gates.',
  access: 'read',
  input: z.strictObject({ catalogue: taste.catalogue }),
  positional: ['catalogue'],
  output: templates,
  run: async (input, context) => (await handlers()).listTemplates(input, context),
});

export const useBlurbsOperation = defineCatalogueOperation({
  name: 'taste blurbs use',
  description: 'Make a template that has passed live, or turn blurbs off.',
  access: 'write',
  input: z.strictObject({
    catalogue: taste.catalogue,
    version: z
      .int()
      .min(0)
      .max(2 ** 31 - 1)
      .describe('The template, or 0 for none.'),
  }),
  positional: ['catalogue', 'version'],
  output: templates,
  run: async (input, context) => (await handlers()).useTemplate(input, context),
});

export const writeBlurbsOperation = defineCatalogueOperation({
  name: 'taste blurbs write',
  description: 'Write and judge blurbs for the items that lack one, the most shown first.',
  access: 'write',
  pace: 'long',
  input: z.strictObject({
    catalogue: taste.catalogue,
    limit: z
      .int()
      .min(1)
      .max(100_000)
      .default(200)
      .meta({ description: 'The most items.', placeholder: 'n' }),
  }),
  positional: ['catalogue'],
  output: taste.tasteResult.extend({
    written: z.number(),
    withheld: z.number().describe('Those that the judge found unfaithful.'),
    failed: z.number(),
  }),
  run: async (input, context) => (await import('./blurbs/write-blurbs.js')).writeBlurbs(input, context),
});
