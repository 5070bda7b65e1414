import { z } from 'zod';
import { TASK_KINDS, type TaskKind } from '../base/causes.js';
import { estimate } from '../base/estimate.js';
import { calibration } from '../evaluation/calibration.js';
import { agreementBrief } from '../labelling/agreement-result.js';
import { diagnosis } from './diagnosis.js';

/** Intents follow the product, and topics the news; words of praise and blame last longest. */
export const RELABEL_DAYS: Record<TaskKind, number> = { intent: 30, topic: 90, sentiment: 180 };

const groups = z.array(z.object({ name: z.string(), rows: z.number(), accuracy: estimate }));
const scores = z.object({ accuracy: estimate, macroF1: estimate.nullable() });

export const CARD_ITEMS = ['timeSplit', 'items', 'calibration', 'agreement', 'noise'] as const;
export type CardItem = (typeof CARD_ITEMS)[number];

export const modelCard = scores.extend({
  model: z.string(),
  on: z.string().describe('What it was scored on.'),
  rows: z.number(),
  timeSplit: z
    .object({ on: z.string(), rows: z.number(), accuracy: estimate })
    .nullable()
    .describe('On texts newer than all that it learned from.'),
  baselines: z.array(z.object({ name: z.string(), accuracy: estimate })),
  classes: z.array(z.object({ name: z.string(), rows: z.number(), f1: estimate.nullable() })),
  slices: groups,
  items: groups.describe('The weakest first.'),
  confusion: z
    .array(z.array(z.number()))
    .describe('Rows are labels and columns predictions, ordered as classes.'),
  calibration: calibration.nullable(),
  agreement: agreementBrief.nullable(),
  aboveCeiling: z.boolean(),
  errors: diagnosis,
  relabelling: z.object({ kind: z.enum(TASK_KINDS), isGuessed: z.boolean(), days: z.number() }),
  missing: z
    .array(z.object({ item: z.enum(CARD_ITEMS), command: z.string() }))
    .describe('What has no evidence, and the command that supplies it.'),
});
export type ModelCard = z.infer<typeof modelCard>;
