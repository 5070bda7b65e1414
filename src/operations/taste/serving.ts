import { z } from 'zod';
import * as field from '../fields.js';
import { defineCatalogueOperation } from './define.js';
import * as taste from './taste-fields.js';

const handlers = () => import('./serve-slates.js');

const wish = {
  n: taste.n,
  ...taste.limits.shape,
  genres: field.names
    .optional()
    .meta({ description: "A first-time user's answers to the quiz.", placeholder: 'names' }),
  rankerOnly: z.boolean().optional().describe("The ranker's own list, with no mix and no draw."),
  baseline: z
    .enum(['popular', 'average'])
    .optional()
    .describe('Serve a baseline, for comparison: recently popular, or one 90-day average.'),
  displayed: taste.displayed,
  dryRun: taste.dryRun,
  seed: field.seed
    .unwrap()
    .optional()
    .meta({ description: 'The seed of the draws. On files it is 1.', placeholder: 'n' }),
};

const manyInput = taste.origin.extend({
  user: taste.user.optional().describe('One user. With neither this nor --users, everyone.'),
  at: taste.at,
  ...wish,
});
export type RecommendInput = z.output<typeof manyInput>;

export const recommendManyOperation = defineCatalogueOperation({
  name: 'taste recommend',
  description: 'Make a slate for each user.',
  access: 'write',
  roles: ['client'],
  pace: 'long',
  input: manyInput,
  positional: ['catalogue'],
  output: taste.tasteResult.extend({ slates: z.array(taste.servedSlate) }),
  run: async (input, context) => (await handlers()).recommendMany(input, context),
});

const oneInput = z.strictObject({
  catalogue: taste.catalogue,
  user: taste.user.optional().describe("The user's id. Without one, the slate is a first-time user's."),
  ...wish,
});

export const recommendOperation = defineCatalogueOperation({
  name: 'taste recommend',
  description: 'Make a slate for one user, and log it.',
  access: 'write',
  roles: ['client'],
  input: oneInput,
  positional: ['catalogue'],
  output: taste.tasteResult.extend(taste.servedSlate.shape),
  run: async (input, context) => (await handlers()).recommendOne(input, context),
});

const rerankInput = taste.origin.omit({ users: true }).extend({
  user: taste.user,
  candidates: taste.ids('The items to order.'),
  at: taste.at,
  ...taste.limits.shape,
  displayed: taste.displayed,
  dryRun: taste.dryRun,
});
export type RerankInput = z.output<typeof rerankInput>;

export const rerankOperation = defineCatalogueOperation({
  name: 'taste rerank',
  description: "Order your own candidates, such as an LLM's, for a user.",
  access: 'write',
  roles: ['client'],
  input: rerankInput,
  positional: ['catalogue'],
  output: taste.tasteResult.extend({
    ...taste.servedSlate.shape,
    dropped: z.array(z.object({ id: z.string(), why: z.enum(['unknown', 'seen', 'not-allowed']) })),
  }),
  run: async (input, context) => (await handlers()).rerank(input, context),
});

const similarInput = taste.origin.omit({ users: true }).extend({
  to: taste.ids('An item, or the items of a basket.'),
  n: taste.n,
  at: taste.at,
  ...taste.limits.omit({ excludeSeen: true }).shape,
});
export type SimilarInput = z.output<typeof similarInput>;

export const similarOperation = defineCatalogueOperation({
  name: 'taste similar',
  description: 'Find what goes with an item or an anonymous basket.',
  access: 'read',
  roles: ['client'],
  input: similarInput,
  positional: ['catalogue'],
  output: taste.tasteResult.extend({
    items: z.array(taste.pick.pick({ id: true, title: true, reason: true })),
  }),
  run: async (input, context) => (await handlers()).similar(input, context),
});

const recordInput = z.strictObject({
  catalogue: taste.catalogue,
  events: z
    .array(z.record(z.string(), z.unknown()))
    .max(10_000)
    .readonly()
    .optional()
    .describe('Several events, each with the fields below, or as Metarank or Personalize take them.'),
  user: taste.user.optional(),
  type: field.text('Such as click, buy, like, rating, skip or impression.', 'type'),
  item: z
    .union([field.line(500), z.int()])
    .optional()
    .meta({ description: "The item's id. An impression of a whole slate needs none.", placeholder: 'id' }),
  value: z
    .number()
    .optional()
    .meta({ description: 'A rating, a quantity, or the seconds of a dwell.', placeholder: 'x' }),
  slate: field.text('The slate that it was in.', 'id'),
  time: field.text('When it happened. Default: now.', 'time'),
});
export type RecordInput = z.output<typeof recordInput>;

export const recordOperation = defineCatalogueOperation({
  name: 'taste record',
  description: 'Record what a user did or was shown. It affects the very next request.',
  access: 'write',
  roles: ['client'],
  input: recordInput,
  positional: ['catalogue'],
  output: taste.tasteResult.extend({ recorded: z.number(), repeats: z.number() }),
  run: async (input, context) => (await import('./record-events.js')).recordEvents(input, context),
});

const horizon = z.object({
  genres: z.array(z.object({ name: z.string(), share: z.number() })),
  items: z.array(z.object({ id: z.string(), title: z.string().nullable(), weight: z.number() })),
});
const profile = taste.tasteResult.extend({
  user: z.string(),
  at: z.string(),
  summary: z.string(),
  responses: z.number(),
  cohort: z.string().describe('Months since the sign-up or the first event.'),
  confidence: z.number(),
  tier: z.enum(['low', 'middle', 'high']),
  signs: z.object({ recent: z.number(), agreement: z.number(), entropy: z.number(), skips: z.number() }),
  short: horizon,
  long: horizon,
  current: horizon.pick({ genres: true }),
  evidenceDays: z.number(),
  askForFeedback: z.boolean(),
  reanchor: z.object({ proposed: z.boolean(), last: z.string().nullable() }),
});
export type TasteProfile = z.output<typeof profile>;

const profileInput = taste.origin.omit({ users: true }).extend({ user: taste.user, at: taste.at });
export type ProfileInput = z.output<typeof profileInput>;

export const profileOperation = defineCatalogueOperation({
  name: 'taste profile',
  description: "Describe a user's taste: both horizons, and how sure it is.",
  access: 'read',
  roles: ['client'],
  input: profileInput,
  positional: ['catalogue'],
  output: profile,
  run: async (input, context) => (await import('./describe-user.js')).describeUser(input, context),
});

export const reanchorOperation = defineCatalogueOperation({
  name: 'taste reanchor',
  description: "Accept the proposal to rebuild a user's long horizon from their last six months.",
  access: 'write',
  roles: ['client'],
  input: z.strictObject({ catalogue: taste.catalogue, user: taste.user }),
  positional: ['catalogue'],
  output: profile,
  run: async (input, context) => (await import('./describe-user.js')).reanchor(input, context),
});
