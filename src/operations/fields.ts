import { z } from 'zod';
import type { Model } from '../classifier/model.js';

// The fields that several operations share.

export const rows = (description: string) =>
  z.union([z.string(), z.array(z.unknown()).readonly()]).describe(description);

export const path = (description: string) => z.string().min(1).meta({ description, placeholder: 'file' });

export const share = (fallback: number, description: string) =>
  z.number().min(0).max(1).default(fallback).meta({ description, placeholder: 'share' });

// By its shape, since importing the class would load the whole classifier.
const loaded = z.custom<Model>((value) => value instanceof Object && 'toBytes' in value);

export const model = (description: string) =>
  z.union([z.string(), z.instanceof(Uint8Array), loaded]).meta({ description, placeholder: 'file' });

export const encoder = (description: string) =>
  z.string().min(1).optional().meta({ description, placeholder: 'id|folder' });

export const movedEncoder = encoder("Where the model's encoder is now, if it has moved.");

export const report = path('Also write a self-contained HTML report.').optional();

export const seed = z
  .int()
  .min(0)
  .max(2 ** 32)
  .default(1)
  .meta({ description: 'The seed of every random choice.', placeholder: 'n' });

export const task = z.string().trim().min(1).describe("The task's name.");

export const version = (description: string) => z.int().min(1).meta({ description, placeholder: 'version' });

/** A list, or its items with commas between. */
export const names = z
  .union([z.string(), z.array(z.string()).readonly()])
  .transform((given) =>
    (typeof given === 'string' ? given.split(',') : given).map((name) => name.trim()).filter(Boolean),
  );

export const featureColumns = names
  .optional()
  .meta({
    description: 'Numeric columns for the model to learn from, beside the text.',
    placeholder: 'columns',
  });

export const text = (description: string, placeholder = 'name') =>
  z.string().trim().min(1).max(1000).optional().meta({ description, placeholder });

/** What every result on a task has. */
export const taskResult = z.object({
  schemaVersion: z.literal(1),
  task: z.string(),
  notes: z.array(z.string()),
});

export const next = z.object({
  action: z.enum(['collect', 'audit', 'label', 'retrain', 'gate', 'promote', 'none']),
  message: z.string(),
  command: z.string().nullable(),
});
export type Next = z.infer<typeof next>;
