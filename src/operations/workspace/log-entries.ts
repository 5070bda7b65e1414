import { z } from 'zod';
import { estimate } from '../../base/estimate.js';
import { judgement } from '../../evaluation/judgement.js';
import type { Purpose } from '../../store/rows.js';

/** A version's quality on one labelled sample. */
export const scorecard = z.object({
  on: z.string().describe('What it was scored on.'),
  labelled: z.number(),
  accuracy: estimate,
  macroF1: estimate.nullable(),
  classes: z.array(z.object({ name: z.string(), labelled: z.number(), f1: estimate.nullable() })),
  languages: z.array(
    z.object({ name: z.string(), labelled: z.number(), accuracy: estimate, macroF1: estimate.nullable() }),
  ),
});
export type Scorecard = z.infer<typeof scorecard>;

/** Where a version came from. */
export const provenance = z.object({
  origin: z.enum(['trained', 'recalibrated', 'file', 'predictions', 'checkpoint', 'endpoint']),
  source: z.string().describe('In plain words.'),
  encoder: z.string().nullable(),
  features: z.array(z.string()).optional().describe('The numeric columns that it reads beside the text.'),
  corpusHash: z
    .string()
    .nullable()
    .describe('Of the texts and labels that it learned from, where it was trained here.'),
  corpusRows: z.number().nullable(),
  batches: z.array(z.number()).describe('The batches that it learned from.'),
  drift: z
    .object({
      changed: z.boolean(),
      effect: z.number().nullable(),
      wordPsi: z.number(),
      coverage: z.number(),
    })
    .nullable()
    .describe('How the traffic stood when it was made.'),
  trafficUntil: z.number().nullable().describe('The time of the newest text then, in milliseconds.'),
  digest: z.string().nullable().describe('Of the file that it was added from.'),
});
export type Provenance = z.infer<typeof provenance>;

export const gateRecord = judgement.extend({
  version: z.number(),
  live: z.number(),
  audit: z
    .object({
      batch: z.number(),
      drawn: z.number(),
      compared: z.number(),
      pending: z.number(),
      leftOut: z.number().describe('Rows that either model learned from, or near-duplicates of them.'),
      unpredictedBy: z.array(z.number()).describe('The versions that lack predictions.'),
      unpredicted: z.number().describe('Audit and regression rows that lack a logged prediction.'),
      look: z.number().describe("1 for the audit's first gate. Later ones are held to a higher bar."),
    })
    .nullable(),
  figures: scorecard.nullable().describe("The candidate's, on the audit."),
});

export const certificate = z.object({
  version: z.number(),
  maxError: z.number(),
  certified: z.boolean().describe('Whether the labels show that the rate holds at the threshold.'),
  threshold: z.number(),
  audit: z.number().nullable(),
  labelled: z.number().describe("The audit's labels then."),
  answered: estimate.nullable().describe('The share of traffic that the model answers at the threshold.'),
  why: z.string().nullable().describe('Why it is not certified.'),
});
export type Certificate = z.infer<typeof certificate>;

/** The log refers to texts by number, so that erasing one leaves nothing of it here. */
export interface Flip {
  text: number;
  set: 'audit' | 'regression';
  label: string;
  live: string;
  candidate: string;
}

export type GateEntry = z.infer<typeof gateRecord> & {
  flipped: Flip[];
  /** A digest of all that the verdict rests on. */
  basis: string;
};

/** The details of each kind of event in a task's log. */
export interface LogEntries {
  created: { file: string; texts: number; classes: string[] };
  imported: { file: string; texts: number; labels: number; corrections: number; predictions: number };
  drawn: { batch: number; purpose: Purpose; size: number };
  retired: { batch: number };
  added: { version: number; source: string };
  scored: { version: number; figures: Scorecard };
  gated: GateEntry;
  promoted: {
    version: number;
    replaced: number | null;
    forced: boolean;

    reason: string | null;
    /** The audit whose figures and traffic it is held to from now on. */
    audit: number | null;
  };
  'rolled-back': { version: number; replaced: number; reason: string | null };
  'class-added': { name: string };
  'class-renamed': { name: string; to: string };
  'class-merged': { name: string; to: string };
  settings: { stratum: string | null; set: object; reset: string[] };
  certified: Certificate;
  guidelines: { version: number; text: string; examples?: { text: number; why: string }[] };
  configured: {
    did: 'Set' | 'Removed';
    what: 'LLM' | 'rule' | 'aspect' | 'error rate' | 'labeller';
    name: string;
  };
}

export type LogEntry<Kind extends keyof LogEntries = keyof LogEntries> = {
  [Own in Kind]: { number: number; time: number; kind: Own; detail: LogEntries[Own] };
}[Kind];
