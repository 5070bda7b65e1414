import { z } from 'zod';
import { interval } from '../../base/estimate.js';
import { VERDICTS } from '../../base/verdict.js';
import * as field from '../fields.js';
import { settingFields, shownSettings } from './catalogue-settings.js';
import { defineCatalogueOperation } from './define.js';
import * as taste from './taste-fields.js';

const named = z.strictObject({ catalogue: taste.catalogue });
const versions = () => import('./ranker-versions.js');
const housekeeping = () => import('./housekeeping.js');

const importInput = named.extend({
  ...taste.files.shape,
  defer: z
    .boolean()
    .optional()
    .describe('Only store them, and leave the rest to "taste refresh" or the routine.'),
});
export type ImportInput = z.output<typeof importInput>;

export const importCatalogueOperation = defineCatalogueOperation({
  name: 'taste import',
  description: 'Add events, items and sign-ups to a catalogue, making it if it is new.',
  access: 'write',
  pace: 'long',
  input: importInput,
  positional: ['catalogue'],
  output: taste.tasteResult.extend({
    events: z.object({ added: z.number(), repeats: z.number(), types: z.record(z.string(), z.number()) }),
    items: z.object({ added: z.number(), changed: z.number() }),
    version: z.number().describe('The live ranker. Version 0 has the prior weights.'),
    next: taste.nextStep,
  }),
  run: async (input, context) => (await import('./import-catalogue.js')).importCatalogue(input, context),
});

export const refreshOperation = defineCatalogueOperation({
  name: 'taste refresh',
  description: 'Bring trends, item-to-item models and vectors up to date. A server does this by itself.',
  access: 'write',
  pace: 'long',
  input: named,
  positional: ['catalogue'],
  output: taste.tasteResult.extend({ events: z.number(), items: z.number(), version: z.number() }),
  run: async (input, context) => (await versions()).refresh(input, context),
});

const gate = z.object({
  version: z.number(),
  against: z.number(),
  verdict: z.enum(VERDICTS),
  summary: z.string(),
  basis: z.enum(['replay', 'split']),
  slots: z.number(),
  change: interval.nullable().describe("In successes a slot, as a share of the live ranker's."),
});
export type RankerGate = z.output<typeof gate>;

export const trainRankerOperation = defineCatalogueOperation({
  name: 'taste train',
  description: 'Fit a new ranker, and gate it. The first goes live at once.',
  access: 'write',
  pace: 'long',
  input: named,
  positional: ['catalogue'],
  output: taste.tasteResult.extend({
    version: z.number(),
    lessons: z.number(),
    live: z.number(),
    gate: gate.nullable(),
    next: taste.nextStep,
  }),
  run: async (input, context) => (await versions()).train(input, context),
});

const chosen = named.extend({
  version: field.version('The version. Default: the newest candidate.').optional(),
});
export type ChosenVersion = z.output<typeof chosen>;

export const gateRankerOperation = defineCatalogueOperation({
  name: 'taste gate',
  description: 'Judge a ranker against the live one, on slates that it has not learnt from.',
  access: 'write',
  pace: 'long',
  input: chosen,
  positional: ['catalogue', 'version'],
  output: taste.tasteResult.extend({ ...gate.shape, next: taste.nextStep }),
  run: async (input, context) => (await versions()).gate(input, context),
});

const reason = field.text('Why, for the log.', 'text');
const promotion = taste.tasteResult.extend({
  live: z.number(),
  replaced: z.number().nullable(),
  refused: z.string().nullable(),
});
const promoteInput = chosen.extend({
  force: z.boolean().optional().describe('Promote it even if it has not passed. It needs --reason.'),
  reason,
});
export type PromoteInput = z.output<typeof promoteInput>;

export const promoteRankerOperation = defineCatalogueOperation({
  name: 'taste promote',
  description: 'Make a ranker live, if it has passed its gate.',
  access: 'write',
  input: promoteInput,
  positional: ['catalogue', 'version'],
  output: promotion,
  run: async (input, context) => (await import('./promotion.js')).promote(input, context),
});

export const rollbackRankerOperation = defineCatalogueOperation({
  name: 'taste rollback',
  description: 'Make the previous ranker live again.',
  access: 'write',
  input: named.extend({ reason }),
  positional: ['catalogue'],
  output: promotion,
  run: async (input, context) => (await import('./promotion.js')).rollback(input, context),
});

export const split = z.object({
  vary: z.enum(['items', 'blurbs']),
  version: z.number(),
  share: z.number(),
  since: z.string(),
});
const splitInput = named.extend({
  version: field.version('The ranker or the template on trial. Default: the newest.').optional(),
  vary: z
    .enum(['items', 'blurbs'])
    .default('items')
    .describe('What differs between the arms. The other is held fixed.'),
  share: z
    .number()
    .min(0.01)
    .max(0.5)
    .default(0.2)
    .meta({ description: 'The share of users on trial.', placeholder: 'share' }),
  stop: z.boolean().optional().describe('End the split.'),
});
export type SplitInput = z.output<typeof splitInput>;

export const splitOperation = defineCatalogueOperation({
  name: 'taste split',
  description: 'Try a ranker or a template of blurbs on a share of the users.',
  access: 'write',
  input: splitInput,
  positional: ['catalogue', 'version'],
  output: taste.tasteResult.extend({ split: split.nullable() }),
  run: async (input, context) => (await import('./split.js')).changeSplit(input, context),
});

const settingsInput = named.extend(settingFields.shape);
export type SettingsInput = z.output<typeof settingsInput>;

export const catalogueSettingsOperation = defineCatalogueOperation({
  name: 'taste settings',
  description: "Show a catalogue's settings, and change those that are given.",
  access: 'write',
  input: settingsInput,
  positional: ['catalogue'],
  output: taste.tasteResult.extend({ settings: shownSettings }),
  run: async (input, context) => (await housekeeping()).changeSettings(input, context),
});

export const cataloguesOperation = defineCatalogueOperation({
  name: 'taste list',
  description: 'List the catalogues.',
  access: 'read',
  roles: ['client'],
  input: z.strictObject({}),
  positional: [],
  output: field.result.extend({
    catalogues: z.array(
      z.object({
        name: z.string(),
        version: z.number(),
        events: z.number(),
        refreshed: z.string().nullable(),
      }),
    ),
  }),
  run: async (_, context) => (await housekeeping()).showCatalogues(context),
});

export const catalogueLogOperation = defineCatalogueOperation({
  name: 'taste log',
  description: "List a catalogue's rankers, and all that has been done to it, newest first.",
  access: 'read',
  input: named,
  positional: ['catalogue'],
  output: taste.tasteResult.extend({
    versions: z.array(
      z.object({
        version: z.number(),
        state: z.enum(['live', 'candidate', 'retired']),
        made: z.string(),
        until: z.string(),
        lessons: z.number(),
        gate: z.enum(VERDICTS).nullable(),
      }),
    ),
    entries: z.array(z.object({ time: z.string(), kind: z.string(), message: z.string() })),
  }),
  run: async (input, context) => (await housekeeping()).showLog(input, context),
});

const slatesInput = named.extend({
  user: taste.user.optional().describe("Only this user's."),
  singleGenre: z.boolean().optional().describe('Only those for review, whose items all share a genre.'),
  limit: field.paging.shape.limit,
});
export type SlatesInput = z.output<typeof slatesInput>;

export const slatesOperation = defineCatalogueOperation({
  name: 'taste slates',
  description: 'List the latest slates as they were logged, with any complaints.',
  access: 'read',
  input: slatesInput,
  positional: ['catalogue'],
  output: taste.tasteResult.extend({
    slates: z.array(
      taste.servedSlate.pick({ user: true, slate: true, version: true, confidence: true }).extend({
        time: z.string(),
        singleGenre: z.string().nullable(),
        complaints: z.array(z.string()).describe('Their times.'),
        items: z.array(taste.pick.omit({ title: true, reason: true }).extend({ displayed: z.boolean() })),
      }),
    ),
  }),
  run: async (input, context) => (await housekeeping()).showSlates(input, context),
});

const eraseInput = named.extend({
  user: taste.user.optional(),
  users: taste.files.shape.users.describe('A file with a "user" or "USER_ID" column.'),
});
export type EraseInput = z.output<typeof eraseInput>;

export const eraseUserOperation = defineCatalogueOperation({
  name: 'taste erase',
  description: "Delete users' events and slates at once, and their part in the models at the next refresh.",
  access: 'write',
  input: eraseInput,
  positional: ['catalogue', 'user'],
  output: taste.tasteResult.extend({
    users: z.number(),
    events: z.number(),
    slates: z.number(),
    next: taste.nextStep,
  }),
  run: async (input, context) => (await import('./forget.js')).eraseUsers(input, context),
});
