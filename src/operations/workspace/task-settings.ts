import { z } from 'zod';
import { isTimeZone } from '../../base/calendar.js';
import { TASK_KINDS } from '../../base/causes.js';
import { InputError } from '../../base/errors.js';
import type { Rule } from '../../classifier/cascade/rule.js';
import { METRICS } from '../../classifier/expert.js';
import { MIN_CONFIDENCE } from '../../classifier/prediction.js';
import { MINIMUM_EFFECT } from '../../drift/change-test.js';
import { TOLERANCE } from '../../drift/harm.js';
import { CALIBRATION_RISE, MARGIN } from '../../evaluation/judgement.js';
import { GOOD_KAPPA } from '../../labelling/agreement-result.js';
import { type BatchSizes, withinMonthlyBudget } from '../../labelling/budget.js';
import type { Aspect } from '../../text/aspects.js';
import * as field from '../fields.js';

const about = <Type extends z.ZodType>(type: Type, placeholder: string, description: string) =>
  type.optional().meta({ description, placeholder, group: 'Settings:' });
const share = (description: string) => about(z.number().min(0).max(1), 'share', description);
const whole = (least: number, most: number, description: string) =>
  about(z.int().min(least).max(most), 'n', description);

export const MOST_DRAWN = 10_000;
export const MOST_CACHE_DAYS = 90;

const serving = <Type extends z.ZodType>(schema: Type) =>
  schema.meta({ ...schema.meta(), group: 'Settings for serving:' });

/** Monitoring reads none of these. */
export const servingFields = z.object({
  minConfidence: serving(
    share('The least confidence at which the live model answers, unless an error rate is certified.'),
  ),
  strongBelow: serving(share('Under this confidence a text goes to the strong LLM.')),
  dailyBudget: serving(
    about(z.number().min(0).max(1e9), 'amount', "What LLMs may cost a day, in their prices' currency."),
  ),
  dailyCalls: serving(whole(0, 1e9, 'How many texts may be put to LLMs a day.')),
  llmConcurrency: serving(whole(1, 256, 'Calls at once to each LLM, in each process.')),
  llmTimeout: serving(
    about(z.number().min(0.1).max(600), 'seconds', 'How long an LLM has for a text, retries included.'),
  ),
  cacheDays: serving(whole(0, MOST_CACHE_DAYS, "How long an LLM's reply is used again; up to 90.")),
  schedule: serving(
    about(z.enum(['on', 'off']), '', 'Whether the routine draws batches, retrains and gates.'),
  ),
  promotion: serving(
    about(
      z.enum(['manual', 'on-pass']),
      '',
      'Whether the routine promotes a candidate that passes its gate.',
    ),
  ),
  spotChecks: serving(whole(0, 1000, "Items' summaries to check a week.")),
  maxDisagreement: serving(
    share('Alert when people credibly disagree with more of the summaries than this.'),
  ),
});

const labelling = <Type extends z.ZodType>(schema: Type) =>
  schema.meta({ ...schema.meta(), group: 'Settings for labelling:' });

/** Nor any of these. */
export const labellingFields = z.object({
  overlap: labelling(share('The share of each batch that goes to a second labeller.')),
  leaseMinutes: labelling(
    about(z.number().min(0.001).max(10_000), 'minutes', 'How long a labeller holds a text from the queue.'),
  ),
  anchors: labelling(whole(0, 5000, 'Anchors for each vendor a month, and for each labeller a quarter.')),
  minKappa: labelling(share('Alert when kappa is credibly under this.')),
  kind: labelling(about(z.enum(TASK_KINDS), '', 'What the classes are. By default it is guessed.')),
  relabelDays: labelling(
    whole(1, 3660, "How soon labels go stale, for the model card. By default it follows the task's kind."),
  ),
  actions: labelling(
    about(field.names, 'pairs', 'What each class leads to, as in refund=billing,charge=billing.'),
  ),
});

/** What a user may set. A task stores only what was set. */
export const settingFields = z.object({
  windowDays: whole(1, 3660, 'The days of traffic that status and an audit cover.'),
  timeZone: about(
    z.string().refine(isTimeZone, 'not a time zone'),
    'zone',
    'The zone of days and weeks, such as Europe/Madrid.',
  ),
  strata: about(
    field.names,
    'columns',
    'The columns that batches, status and gates go by, beside language and length.',
  ),
  versionColumns: about(
    field.names,
    'columns',
    'Columns in which a new value is flagged, such as a transcriber.',
  ),
  order: about(field.names, 'classes', 'The classes from lowest to highest, to compare with ratings.'),
  auditSize: whole(20, MOST_DRAWN, 'Labels in the monthly audit.'),
  batchSize: whole(1, MOST_DRAWN, 'Labels in the weekly training batch.'),
  budget: whole(40, 10_000_000, 'Labels a month in all. Both batches shrink to fit it.'),
  impactShare: share('The share of a training batch for texts about busy items.'),
  randomShare: share('The share of a training batch that is random. The rest goes to uncertain texts.'),
  tailShare: share('The share of a training batch that is kept for tail items.'),
  uncertainty: about(z.enum(['margin', 'entropy']), 'measure', 'How doubt is measured.'),
  metric: about(z.enum(METRICS), 'metric', 'What training tunes class weights for.'),
  featureColumns: about(
    field.names,
    'columns',
    'Numeric columns for training to learn from, beside the text.',
  ),
  minEffect: share('The share of texts that must move for a change to count.'),
  tolerance: share('The fall in accuracy or macro-F1 that counts as harm.'),
  target: share("The macro-F1 to hold, in place of the live model's at promotion."),
  retrainDays: whole(0, 3660, 'Days of traffic between scheduled retrainings; 0 for none.'),
  maxPsi: about(z.number().min(0), 'x', 'Retrain above this word PSI.'),
  minCoverage: share('Retrain below this word coverage.'),
  calibrationRise: share('The rise in calibration error that counts as a slip, in status and the gate.'),
  margin: share('A candidate must be credibly less than this much worse.'),
  regressionBudget: share('The share of the regression set that a candidate may newly get wrong.'),
  floor: share('The least macro-F1 that passes the gate.'),
  maxTrainingPsi: about(
    z.number().min(0),
    'x',
    "The most word PSI between a candidate's training set and traffic.",
  ),
  ...labellingFields.shape,
  ...servingFields.shape,
});
export type GivenSettings = z.output<typeof settingFields>;

/** What one stratum may have of its own. */
export const STRATUM_SETTINGS = ['minEffect', 'tolerance', 'margin', 'floor'] as const;
export type StratumSettings = Pick<GivenSettings, (typeof STRATUM_SETTINGS)[number]>;
export type StoredSettings = GivenSettings & {
  byStratum?: Record<string, StratumSettings>;
  // These have commands of their own.
  maxError?: number;
  rules?: Rule[];
  aspects?: Aspect[];
};

export const DEFAULTS = {
  windowDays: 30,
  timeZone: 'UTC',
  strata: ['genre', 'channel'],
  versionColumns: [] as string[],
  order: [] as string[],
  auditSize: 1000,
  batchSize: 750,
  impactShare: 0.3,
  randomShare: 0.2,
  tailShare: 0.1,
  uncertainty: 'margin' as 'margin' | 'entropy',
  metric: 'macro-f1' as (typeof METRICS)[number],
  featureColumns: [] as string[],
  minEffect: MINIMUM_EFFECT,
  tolerance: TOLERANCE,
  retrainDays: 28,
  maxPsi: 0.25,
  minCoverage: 0.92,
  calibrationRise: CALIBRATION_RISE,
  margin: MARGIN,
  regressionBudget: 0.01,
  overlap: 0.1,
  leaseMinutes: 15,
  anchors: 200,
  minKappa: GOOD_KAPPA,
  actions: [] as string[],
  minConfidence: MIN_CONFIDENCE,
  strongBelow: 0.5,
  dailyBudget: 5,
  dailyCalls: 10_000,
  llmConcurrency: 8,
  llmTimeout: 15,
  cacheDays: MOST_CACHE_DAYS,
  schedule: 'on' as 'on' | 'off',
  promotion: 'manual' as 'manual' | 'on-pass',
  spotChecks: 30,
  maxDisagreement: 0.15,
  rules: [] as Rule[],
  aspects: [] as Aspect[],
  byStratum: {} as Record<string, StratumSettings>,
} satisfies StoredSettings;

/** The same fields, each with its default for help to show. */
export const settingOptions = Object.fromEntries(
  Object.entries(settingFields.shape).map(([name, schema]) => [
    name,
    schema.meta({ ...schema.meta(), fallback: DEFAULTS[name as keyof typeof DEFAULTS] }),
  ]),
) as typeof settingFields.shape;

export type Settings = typeof DEFAULTS & StoredSettings;

export function withDefaults(stored: StoredSettings): Settings {
  const settings = { ...DEFAULTS, ...stored } as Settings;
  if (settings.impactShare + settings.randomShare <= 1 + 1e-9) return settings;
  throw new InputError(
    'usage',
    `An impact share of ${settings.impactShare} and a random share of ${settings.randomShare} come to more than the batch.`,
    'Lower one of them.',
  );
}

/** The settings among an operation's input that were given. */
export function settingsIn(input: GivenSettings): GivenSettings {
  const given = Object.entries(input).filter(
    ([name, value]) => name in settingFields.shape && value !== undefined,
  );
  return Object.fromEntries(given);
}

/** The columns that make strata: those named, and any that a stratum's own settings imply. */
export function strataColumns({ strata, byStratum }: Settings): string[] {
  const columns = [...strata, ...Object.keys(byStratum).map((name) => name.split('=')[0])].map((name) =>
    name.toLowerCase(),
  );
  return [...new Set(columns)].filter((name) => name !== 'language' && name !== 'length');
}

export function batchSizes({ auditSize, batchSize, budget }: Settings): BatchSizes {
  return withinMonthlyBudget({ audit: auditSize, train: batchSize }, budget);
}
