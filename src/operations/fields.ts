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
