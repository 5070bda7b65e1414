import { z } from 'zod';
import { CAUSE_NAMES, CAUSE_SOURCES, DISPUTE_REASONS } from '../base/causes.js';
import { ABSTAIN_REASONS, MODEL_KINDS, TIERS } from '../base/tiers.js';

// What a task keeps, row by row. Rows are numbered within their task, so they can move between workspaces.
// Times are milliseconds since 1970, and flags are 0 or 1, since SQLite binds no booleans.

const number = z.int().min(0);
const flag = z.literal([0, 1]);
const object = z.record(z.string(), z.unknown());

export const ROLES = ['train', 'audit', 'regression', 'anchor'] as const;
export type Role = (typeof ROLES)[number];

export const PURPOSES = ['audit', 'train', 'test', 'pilot', 'shared', 'relabel'] as const;
export type Purpose = (typeof PURPOSES)[number];

export const taskRow = z.object({
  name: z.string(),
  /** Keys the hashes of labellers' names, and tells this task's exports from another's. */
  secret: z.string(),
  seed: number,
  settings: object,
  /** The encoder that the user named for the task's models, or null for the default. */
  encoder: z.string().nullable(),
  /** The encoder that monitoring is pinned to. */
  monitor: z.object({ source: z.string(), fingerprint: z.string() }).nullable(),
  /** Null while the task is being made. */
  live: number.nullable(),
  /** Counts every change. */
  revision: number,
  /** The revision that last changed how traffic looks: its texts, the live model, settings or classes. */
  traffic_revision: number,
});

export const TASK_ROWS = {
  classes: z.object({
    number,
    name: z.string(),
    former: z.array(z.string()),
    merged_into: number.nullable(),
  }),
  texts: z.object({
    number,
    id: z.string(),
    text: z.string(),
    hash: z.number(),
    time: z.number(),
    /** Its place in the task's random order, from 0 to 1. */
    rank: z.number(),
    /** Only traffic is monitored and sampled. */
    origin: z.enum(['history', 'traffic', 'added']),
    language: z.string().nullable(),
    item: z.string().nullable(),
    rating: z.number().nullable(),
    metadata: object.nullable(),
    role: z.enum(ROLES).nullable(),
    /** What its labels come to, and all their tags. */
    class: number.nullable(),
    tags: z.array(z.string()).nullable(),
  }),
  labels: z.object({
    number,
    text: number,
    /** Null where the labeller skipped the text. */
    class: number.nullable(),
    labeller: z.string().nullable(),
    vendor: z.string().nullable(),
    guideline: z.string().nullable(),
    tags: z.array(z.string()).nullable(),
    time: z.number(),
    /** The batch whose file brought it. */
    batch: number.nullable(),
    /** The revision that brought it. */
    revision: number,
    /** A ruling stands. A check tests a labeller or a label, and an aside is a vote behind a file's own label; neither is counted. */
    kind: z.enum(['ruling', 'check', 'aside']).nullable().default(null),
  }),
  batches: z.object({
    number,
    purpose: z.enum(PURPOSES),
    time: z.number(),
    /** It stands for the traffic after `since`, up to and including `until`. */
    since: z.number(),
    until: z.number(),
    /** The version that was live at the draw. */
    version: number,
    design: object.nullable(),
    retired: flag,
  }),
  members: z.object({
    batch: number,
    place: number,
    text: number,
    probability: z.number().nullable(),
    guides: z.array(z.number()).nullable(),
    reason: z.string().nullable(),
    answered: flag,
    /** How many more labellers it wants, after the first. */
    extra: number.default(0),
  }),
  /** A text in a labeller's or a vendor's hands. One with no batch is an anchor. */
  leases: z.object({
    number,
    text: number,
    batch: number.nullable(),
    labeller: z.string().nullable(),
    vendor: z.string().nullable(),
    until: z.number(),
    done: flag,
  }),
  labellers: z.object({ id: z.string(), vendor: z.string().nullable(), expert: flag, paused: flag }),
  disputes: z.object({ text: number, reason: z.enum(DISPUTE_REASONS) }),
  /** Why the model erred on a text, as a person confirmed it or else as an LLM proposed. */
  causes: z.object({
    text: number,
    cause: z.enum(CAUSE_NAMES),
    source: z.enum(CAUSE_SOURCES),
    regression: flag,
  }),
  models: z.object({
    version: number,
    kind: z.enum(MODEL_KINDS),
    time: z.number(),
    provenance: object,
    /** The texts that it learned from, and those that it was only calibrated on. */
    trained: z.array(number),
    tuned: z.array(number),
  }),
  /** A model file, or the JSON that says where an outside model is, in pieces that any reader takes. */
  model_parts: z.object({ version: number, part: number, base64: z.base64() }),
  predictions: z.object({
    version: number,
    text: number,
    class: number,
    confidence: z.number().nullable(),
    /** By class number. */
    scores: z.array(z.number()).nullable(),
  }),
  /** What the cascade said, each time that it was asked. */
  answers: z.object({
    text: number,
    time: z.number(),
    version: number,
    /** The tier that had the last word. */
    tier: z.enum(TIERS),
    /** The rule, or the LLM and its prompt's version. */
    source: z.string().nullable(),
    /** Null where it abstained. */
    class: number.nullable(),
    reason: z.enum(ABSTAIN_REASONS).nullable(),
    confidence: z.number().nullable(),
    cached: z.enum(['exact', 'near']).nullable(),
    cost: z.number(),
  }),
  /** What people made of an item's summary. */
  opinions: z.object({
    number,
    kind: z.enum(['spot-check', 'feedback']),
    item: z.string(),
    time: z.number(),
    version: number,
    /** For a spot check, the summary as it was drawn. */
    detail: object.nullable(),
    agrees: flag.nullable(),
    answered: z.number().nullable(),
    comment: z.string().nullable(),
  }),
  events: z.object({ number, time: z.number(), kind: z.string(), detail: object }),
  imports: z.object({ digest: z.string(), revision: number, time: z.number() }),
};

export type TaskTable = keyof typeof TASK_ROWS;
export type Row<Table extends TaskTable> = z.infer<(typeof TASK_ROWS)[Table]>;
export type TaskRow = z.infer<typeof taskRow>;

/** Each table's key within its task, which is also the order to read it in. */
export const KEYS = {
  classes: ['number'],
  texts: ['number'],
  labels: ['number'],
  batches: ['number'],
  members: ['batch', 'place'],
  leases: ['number'],
  labellers: ['id'],
  disputes: ['text'],
  causes: ['text'],
  models: ['version'],
  model_parts: ['version', 'part'],
  predictions: ['version', 'text'],
  answers: ['text', 'time'],
  opinions: ['number'],
  events: ['number'],
  imports: ['digest'],
} as const satisfies { [Table in TaskTable]: readonly (keyof Row<Table>)[] };
