import { z } from 'zod';

export const DESTINATIONS = ['cheap-llm', 'strong-llm', 'abstain'] as const;

/** Every condition that it has must hold. It then gives its class, or sends the text on. */
export const rule = z.object({
  name: z.string(),
  pattern: z.string().optional(),
  column: z.string().optional(),
  below: z.number().optional(),
  above: z.number().optional(),
  equals: z.string().optional(),
  class: z.string().optional(),
  to: z.enum(DESTINATIONS).optional(),
});
export type Rule = z.infer<typeof rule>;
