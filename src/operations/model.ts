import { z } from 'zod';
import { MODEL_KINDS } from '../base/tiers.js';
import { SHAPES } from '../classifier/outside/outside-model.js';
import { judgement } from '../evaluation/judgement.js';
import { readOptions } from '../formats/read-options.js';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';
import { provenance, scorecard } from './workspace/log-entries.js';

/** For a checkpoint or an endpoint. */
export const outsideOptions = z.object({
  rename: field.names.optional().meta({
    description: "Match an outside model's labels to classes, as in LABEL_0=negative,LABEL_1=positive.",
    placeholder: 'pairs',
  }),
  shape: z
    .enum(SHAPES)
    .optional()
    .describe("An endpoint's protocol. By default tei if its address ends in /predict."),
  keyVariable: field.keyVariable,
});
export type OutsideOptions = z.output<typeof outsideOptions> & { name?: string };

const addInput = z.strictObject({
  task: field.task,
  source: z
    .union([field.model(''), field.rows('')])
    .describe(
      'A model from "stilltrue train", a checkpoint\'s folder or Hugging Face id, an endpoint\'s URL, or a file of predictions.',
    )
    .meta({ reach: true }),
  name: field.text('What to call it in the log. By default, the name of the file.'),
  addClasses: z.boolean().optional().describe("Take the model's classes that the task lacks as new ones."),
  ...outsideOptions.shape,
  ...readOptions.shape,
});
export type AddModelInput = z.output<typeof addInput>;

const added = field.taskResult.extend({
  version: z.number(),
  kind: z.enum(MODEL_KINDS),
  isNew: z.boolean().describe('False when the same model had been added before.'),
  predictions: z.number(),
  next: field.next,
});
export type AddModelResult = z.output<typeof added>;

export const addModelOperation = defineWorkspaceOperation({
  name: 'model add',
  description: 'Add a candidate: a model file, a checkpoint, an endpoint, or a model by its predictions.',
  access: 'write',
  pace: 'long',
  input: addInput,
  positional: ['task', 'source'],
  output: added,
  run: async (input, context) => (await import('./models/add-model.js')).addModel(input, context),
});

const listed = field.taskResult.extend({
  live: z.number(),
  on: z
    .object({ time: z.string(), live: z.number().nullable() })
    .nullable()
    .describe('Which version was live at the time asked about.'),
  versions: z.array(
    provenance.omit({ digest: true, trafficUntil: true }).extend({
      version: z.number(),
      state: z.enum(['candidate', 'live', 'retired']),
      kind: added.shape.kind,
      added: z.string(),
      gate: z.object({ verdict: judgement.shape.verdict, against: z.number() }).nullable(),
      figures: scorecard.nullable().describe('From its latest gate, or for the first version from init.'),
      wasLive: z.array(
        z.object({
          from: z.string(),
          to: z.string().nullable(),
          by: z.enum(['promoted', 'rolled-back']),
          reason: z.string().nullable(),
        }),
      ),
    }),
  ),
});
export type ModelList = z.output<typeof listed>;

export const listModelsOperation = defineWorkspaceOperation({
  name: 'model list',
  description: 'List the versions, each with its corpus, its figures and when it was live.',
  access: 'read',
  input: z.strictObject({
    task: field.task,
    on: field.text('Say which version was live at this time, or at the end of this day.', 'date'),
  }),
  positional: ['task'],
  output: listed,
  run: async (input, context) => (await import('./models/list-models.js')).listModels(input, context),
});

export const saveModelOperation = defineWorkspaceOperation({
  name: 'model save',
  description: 'Write a built-in version as a model file, for predict and evaluate.',
  access: 'read',
  input: z.strictObject({
    task: field.task,
    version: field.version('By default, the live one.').optional(),
    out: field.path('Where to write the model.'),
  }),
  positional: ['task', 'version'],
  output: field.taskResult.extend({ version: z.number(), out: z.string() }),
  run: async (input, context) => (await import('./models/save-model.js')).saveModel(input, context),
});
