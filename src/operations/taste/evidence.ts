import { z } from 'zod';
import { estimate, interval } from '../../base/estimate.js';
import { TASTE_ALERTS } from '../../base/taste-event.js';
import { VERDICTS } from '../../base/verdict.js';
import * as field from '../fields.js';
import { defineCatalogueOperation } from './define.js';
import * as taste from './taste-fields.js';
import { split } from './upkeep.js';

const figure = estimate.nullable();
const cohort = z.enum(['0-3', '3-12', '12+', 'all']).describe('Months since the sign-up or the first event.');

/** Every figure is null where fewer than 50 users stand behind it. */
const figures = z.object({
  cohort,
  users: z.number().describe('A rare count has noise added.'),
  clickRate: figure,
  satisfaction: figure,
  precisionAt10: figure.describe('Only for slots whose 30 days are over.'),
  personalAcceptance: figure,
  diverseAcceptance: figure,
  railSkips: figure,
  stability: figure,
  evidenceDays: z.number().nullable(),
  genreKl: z.number().nullable(),
  discoveryDays: z.number().nullable(),
});
export type CohortFigures = z.output<typeof figures>;

const status = taste.tasteResult.extend({
  verdict: z.enum(['alert', 'no-alert', 'too-little-data']),
  summary: z.string(),
  at: z.string(),
  version: z.number().nullable(),
  alerts: z.array(z.object({ kind: z.enum(TASTE_ALERTS), cohort, message: z.string() })),
  cohorts: z.array(figures).describe('Over all the weeks.'),
  weeks: z.array(z.object({ week: z.string(), cohorts: z.array(figures) })),
  confidence: z
    .array(z.object({ cohort, low: figure, middle: figure, high: figure }))
    .describe('Successes a slot, by tier.'),
  reanchorProposals: z.object({ count: z.number(), users: z.array(z.string()).describe('The first 100.') }),
  singleGenre: z.object({ slates: z.number(), complaints: z.number() }),
  split: split
    .extend({
      verdict: z.enum(VERDICTS),
      summary: z.string(),
      slots: z.number(),
      change: interval.nullable(),
    })
    .nullable(),
  next: taste.nextStep,
});
export type TasteStatus = z.output<typeof status>;

const statusInput = taste.origin.extend({
  weeks: z
    .int()
    .min(1)
    .max(260)
    .default(26)
    .meta({ description: 'How many weeks to look back.', placeholder: 'n' }),
  at: taste.at,
});
export type StatusInput = z.output<typeof statusInput>;

export const tasteStatusOperation = defineCatalogueOperation({
  name: 'taste status',
  description: 'Tell whether recommendations are still right, by week and tenure.',
  access: 'read',
  pace: 'long',
  input: statusInput,
  positional: ['catalogue'],
  output: status,
  run: async (input, context) => (await import('./run-status.js')).runStatus(input, context),
});

const replay = taste.tasteResult.extend({
  policy: z.string(),
  outcome: z.enum(['success', 'rating']),
  slots: z.number(),
  refused: z.string().nullable().describe("Why the log can't tell, in which case there is no estimate."),
  logged: figure.describe('What the policy that made the log got.'),
  ips: figure,
  selfNormalised: figure,
  doublyRobust: figure,
  effectiveSample: z.number(),
  meanWeight: z.number(),
  outside: z.number().describe("The share of the policy's picks that the log could never have shown."),
  holdout: z.object({ slots: z.number(), estimate, agrees: z.boolean() }).nullable(),
});
export type ReplayResult = z.output<typeof replay>;

const replayInput = taste.origin.omit({ users: true }).extend({
  policy: z
    .enum(['uniform', 'popular', 'average', 'ranker', 'slate'])
    .default('uniform')
    .describe('Random picks, recently popular, one 90-day average, the ranker alone, or the served mix.'),
  version: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .optional()
    .meta({ description: 'The ranker. Default: the live one.', placeholder: 'version' }),
  since: field.text('Use only the slates from this time on.', 'time'),
});
export type ReplayInput = z.output<typeof replayInput>;

export const replayOperation = defineCatalogueOperation({
  name: 'taste replay',
  description: 'Estimate what another policy would have got, from logged propensities.',
  access: 'read',
  pace: 'long',
  input: replayInput,
  positional: ['catalogue'],
  output: replay,
  run: async (input, context) => (await import('./run-replay.js')).runReplay(input, context),
});

const marks = z.object({
  ndcg: estimate,
  precision: estimate,
  ratio: interval.nullable().describe("Of its NDCG to the best baseline's."),
});
const evaluation = taste.tasteResult.extend({
  cuts: z.array(z.string()),
  cases: z.number(),
  users: z.number(),
  bestBaseline: z.enum(['popular', 'ease', 'average']),
  methods: z.object({ ranker: marks, slate: marks, popular: marks, ease: marks, average: marks }),
  cohorts: z
    .array(z.object({ cohort, cases: z.number(), ranker: estimate, popular: estimate }))
    .describe('NDCG@10.'),
  confidence: z
    .array(
      z.object({
        third: z.enum(['bottom', 'middle', 'top']),
        from: z.number(),
        precision: estimate,
        lift: interval.nullable(),
      }),
    )
    .describe("The ranker's precision@10, and its ratio to recently popular's."),
});
export type TasteEvaluation = z.output<typeof evaluation>;

const evaluateInput = taste.origin.omit({ users: true }).extend({
  window: z
    .number()
    .min(0.1)
    .max(3650)
    .default(30)
    .meta({ description: 'The days after each cut that count.', placeholder: 'days' }),
  seed: field.seed,
});
export type EvaluateInput = z.output<typeof evaluateInput>;

export const evaluateTasteOperation = defineCatalogueOperation({
  name: 'taste evaluate',
  description: 'Score the ranker on any log, cut by cut, beside popular, EASE and one 90-day average.',
  access: 'read',
  pace: 'long',
  input: evaluateInput,
  positional: ['catalogue'],
  output: evaluation,
  run: async (input, context) => (await import('./run-evaluate.js')).runEvaluate(input, context),
});
