import { z } from 'zod';
import { estimate } from '../../base/estimate.js';
import { MODEL_KINDS } from '../../base/tiers.js';
import { checkResult, lastAudit } from '../../drift/check-result.js';
import { signal } from '../../drift/drift-result.js';
import { retrainDecision } from '../../drift/retrain-decision.js';
import { calibration } from '../../evaluation/calibration.js';
import { figures } from '../../evaluation/figures.js';
import { judgement } from '../../evaluation/judgement.js';
import { labelFindings } from '../agreement.js';
import * as field from '../fields.js';
import { batchSummary } from '../workspace/batches.js';

const audited = z
  .object({ labelled: z.number(), accuracy: estimate, macroF1: estimate.nullable() })
  .nullable();
const changed = z.boolean().nullable().describe('Null where it was not tested.');

const stratum = z.object({
  name: z.string(),
  share: z.number(),
  referenceShare: z.number(),
  isNew: z.boolean().describe('Whether the reference has next to none of it.'),
  changed,
  rising: z.array(z.string()).describe('Where it has changed: the words that rose most.'),
  wordPsi: signal.nullable(),
  coverage: signal.nullable(),
  harmed: z.boolean().nullable().describe('Only for a stratum with a tolerance of its own.'),
  estimate: estimate.nullable().describe('Accuracy, without labels.'),
  audited,
});
export type Stratum = z.infer<typeof stratum>;

const week = z.object({
  week: z.string().describe("Its Monday, in the task's time zone."),
  texts: z.number(),
  version: z.number().describe('The version that was live when its last text was imported.'),
  changed,
  wordPsi: z.number().nullable(),
  coverage: z.number().nullable(),
  confidence: z.number().nullable(),
  estimate: estimate.nullable(),
  contradictions: estimate.nullable(),
  audited: audited.describe('From the audited texts of this week, whenever their labels came.'),
});
export type WeekStatus = z.infer<typeof week>;

export const taskStatus = checkResult.omit({ batch: true }).extend({
  task: z.string(),
  model: checkResult.shape.model.extend({ version: z.number(), runs: z.enum(MODEL_KINDS) }),
  window: z
    .object({ since: z.string(), until: z.string(), days: z.number(), timeZone: z.string() })
    .nullable(),
  lastAudit: lastAudit
    .extend({
      batch: z.number(),
      provisional: z.boolean().describe('True while labels are still to come.'),
      ageDays: z.number().describe('From its newest text to the newest of all.'),
      accuracy: estimate,
      macroF1: estimate.nullable(),
      plainMacroF1: estimate.nullable(),
    })
    .nullable(),
  labelFree: figures.nullable().describe('The estimate without labels, whether or not there is an audit.'),
  calibration: z.object({
    baseline: calibration.nullable(),
    current: calibration.nullable(),
    slipped: z.boolean(),
  }),
  ratings: z
    .object({ reference: estimate.nullable(), current: estimate, rated: z.number(), rising: z.boolean() })
    .nullable()
    .describe('The share of clearly good or bad ratings that the prediction contradicts. Only a warning.'),
  versionChanges: z.array(
    z.object({ column: z.string(), value: z.string(), firstSeen: z.string(), share: z.number() }),
  ),
  strata: z.array(stratum),
  weeks: z.array(week).describe('Oldest first, up to a year of them.'),
  audits: z
    .array(batchSummary.extend({ version: z.number(), provisional: z.boolean(), audited }))
    .describe(
      'The test set, scored with the live version, and each audit, scored with the version that was live at its draw.',
    ),
  labels: labelFindings.extend({
    aboveCeiling: z
      .boolean()
      .describe('Whether the audit scores the model credibly higher than a perfect one could be.'),
  }),
  openBatches: z.array(
    batchSummary.extend({ overdue: z.boolean().describe('Open for over five working days.') }),
  ),
  corpus: z
    .object({ train: z.number(), audit: z.number(), regression: z.number(), anchor: z.number() })
    .describe('Labelled texts by role.'),
  retrain: retrainDecision,
  candidate: z.object({ version: z.number(), gate: judgement.shape.verdict.nullable() }).nullable(),
  next: field.next,
});
export type TaskStatus = z.infer<typeof taskStatus>;
