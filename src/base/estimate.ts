import { z } from 'zod';

export const basis = z
  .enum(['all-rows', 'audit', 'label-free'])
  .describe('What a figure rests on: a label for every row, a probability sample, or no labels.');
export type Basis = z.infer<typeof basis>;

export const interval = z.object({ value: z.number(), low: z.number(), high: z.number() });
export type Interval = z.infer<typeof interval>;

export const estimate = interval.extend({ basis }).describe('A figure with its 95% interval.');
export type Estimate = z.infer<typeof estimate>;
