import { z } from 'zod';
import type { Model } from '../classifier/model.js';

// The fields that several operations share.

export const WORKSPACE = 'A folder or a PostgreSQL URL. Default: $STILLTRUE_WORKSPACE, or .stilltrue.';

export const rows = (description: string) =>
  z.union([z.string(), z.array(z.unknown()).readonly()]).meta({ description, reach: true });

export const path = (description: string) =>
  z.string().min(1).meta({ description, placeholder: 'file', reach: true });

export const share = (fallback: number, description: string) =>
  z.number().min(0).max(1).default(fallback).meta({ description, placeholder: 'share' });

// By its shape, since importing the class would load the whole classifier.
const loaded = z.custom<Model>((value) => value instanceof Object && 'toBytes' in value);

export const model = (description: string) =>
  z
    .union([z.string(), z.instanceof(Uint8Array), loaded])
    .meta({ description, placeholder: 'file', reach: true });

export const encoder = (description: string) =>
  z
    .string()
    .min(1)
    .optional()
    .meta({ description, placeholder: 'id|folder', reach: true, harmless: ['none'] });

export const keyVariable = z
  .string()
  .regex(/^[A-Za-z_]\w{0,99}$/, "not a variable's name")
  .optional()
  .meta({
    description: 'The name of the environment variable that holds the API key.',
    placeholder: 'name',
    reach: true,
  });

export const movedEncoder = encoder("Where the model's encoder is now, if it has moved.");

export const report = path('Also write a self-contained HTML report.').optional();

export const seed = z
  .int()
  .min(0)
  .max(2 ** 32)
  .default(1)
  .meta({ description: 'The seed of every random choice.', placeholder: 'n' });

/** Words that either database can store and look up. */
export const line = (most: number) =>
  z
    .string()
    .min(1)
    .max(most)
    .trim()
    .refine((text) => text !== '', 'it is blank')
    .refine((text) => !/[\0\p{Cs}]/u.test(text), 'it holds a NUL or a broken character');

export const task = line(1000).describe("The task's name.");

/** A stored row's number. */
export const number = (description: string) =>
  z
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .meta({ description, placeholder: 'n' });

export const version = (description: string) => number(description).meta({ placeholder: 'version' });

/** A list, or its items with commas between. */
export const names = z
  .union([z.string(), z.array(z.string()).readonly()])
  .transform((given) =>
    (typeof given === 'string' ? given.split(',') : given).map((name) => name.trim()).filter(Boolean),
  );

export const featureColumns = names.optional().meta({
  description: 'Numeric columns for the model to learn from, beside the text.',
  placeholder: 'columns',
});

export const text = (description: string, placeholder = 'name') =>
  line(1000).optional().meta({ description, placeholder });

export const name = (description: string) => line(1000).meta({ description });

export const address = (description: string) =>
  line(2000).meta({ description, placeholder: 'url', reach: true });

export const paging = z.object({
  limit: z
    .int()
    .min(1)
    .max(1000)
    .default(100)
    .meta({ description: 'The most entries to list, up to 1,000.', placeholder: 'n' }),
  cursor: z
    .string()
    .regex(/^[0-9]{1,15}(-[0-9]{1,10})?$/, 'not a cursor')
    .optional()
    .meta({ description: 'The nextCursor of the page before.', placeholder: 'cursor' }),
});

export const nextCursor = z.string().nullable().describe('Null on the last page.');

export function pageOf<Entry>(
  all: readonly Entry[],
  { limit, cursor = '0' }: z.output<typeof paging>,
): [Entry[], string | null] {
  const end = Number.parseInt(cursor, 10) + limit;
  return [all.slice(end - limit, end), end < all.length ? String(end) : null];
}

/** What every result has. */
export const result = z.object({ schemaVersion: z.literal(1), notes: z.array(z.string()) });
export const RESULT: z.output<typeof result> = { schemaVersion: 1, notes: [] };

export const taskResult = result.extend({ task: z.string() });

export const next = z.object({
  action: z.enum(['collect', 'audit', 'label', 'retrain', 'gate', 'promote', 'none']),
  message: z.string(),
  command: z.string().nullable(),
});
export type Next = z.infer<typeof next>;
