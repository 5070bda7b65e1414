import { z } from 'zod';
import { typeKey } from '../../base/taste-event.js';

const split = (text: string, separator: string) => text.split(separator).map((part) => part.trim());

/** An object, or `name=number` with commas between. */
const byType = (number: z.ZodNumber, description: string) => {
  const table = z.record(z.string().min(1).max(100), number);
  const written = z
    .string()
    .regex(/^[^=,]+=[^=,]+(,[^=,]+=[^=,]+)*$/, 'not like buy=1,click=0.3')
    .transform((text) =>
      Object.fromEntries(split(text, ',').map((pair) => [split(pair, '=')[0], Number(split(pair, '=')[1])])),
    )
    .refine(
      (given) => table.safeParse(given).success,
      `each takes a number from ${number.minValue} to ${number.maxValue}`,
    );
  return z
    .union([table, written])
    .transform((given) =>
      Object.fromEntries(Object.entries(given).map(([type, value]) => [typeKey(type), value])),
    )
    .meta({ description, placeholder: 'type=n,…' });
};

const pairs = z.array(z.array(z.string().min(1).max(100)).length(2)).max(5000);

const DEFAULTS = {
  weights: {} as Record<string, number>,
  halfLives: {} as Record<string, number>,
  ratingScale: 0,
  holdout: 0.05,
  confidence: 'fitted' as 'fitted' | 'plain',
  adjacent: [] as string[][],
  reanchor: 'ask' as 'ask' | 'auto',
  tolerance: 0.1,
  retentionDays: 0,
  schedule: 'on' as 'on' | 'off',
  promotion: 'manual' as 'manual' | 'on-pass',
};
export type CatalogueSettings = typeof DEFAULTS;

const FIELDS = {
  weights: byType(z.number().min(-10).max(10), 'What types of event are worth, as in buy=1,share=0.8.'),
  halfLives: byType(z.number().min(0.01).max(100_000), 'Their half-lives in days, as in click=7.'),
  ratingScale: z.number().min(0).max(1e6).meta({
    description: 'The best rating. With 0, it is found from the ratings.',
    placeholder: 'n',
  }),
  holdout: z
    .number()
    .min(0)
    .max(1)
    .meta({ description: 'The share of slates that are drawn at random.', placeholder: 'share' }),
  confidence: z
    .enum(['fitted', 'plain'])
    .describe('Whether confidence is fitted to outcomes, or by the plain formula.'),
  adjacent: z
    .union([
      pairs,
      z
        .string()
        .transform((text) =>
          split(text, ',')
            .filter(Boolean)
            .map((pair) => split(pair, ':')),
        )
        .refine((given) => pairs.safeParse(given).success, 'not like Horror:Thriller,Crime:Drama'),
    ])
    .meta({
      description: 'The editorial list of genres that exploration may cross between.',
      placeholder: 'a:b,…',
    }),
  reanchor: z.enum(['ask', 'auto']).describe('Whether a proposal to re-anchor waits for a person.'),
  tolerance: z.number().min(0).max(1).meta({
    description: "The share of the live ranker's successes that a new one may lose.",
    placeholder: 'share',
  }),
  retentionDays: z
    .int()
    .min(0)
    .max(100_000)
    .meta({ description: 'Delete events and slates after this long. With 0, never.', placeholder: 'days' }),
  schedule: z.enum(['on', 'off']).describe('Whether the routine trains and gates new rankers.'),
  promotion: z.enum(['manual', 'on-pass']).describe('Whether the routine promotes a ranker that passes.'),
};

export const settingFields = z.object(
  Object.fromEntries(
    Object.entries(FIELDS).map(([name, schema]) => {
      const fallback = DEFAULTS[name as keyof typeof FIELDS];
      return [
        name,
        schema.optional().meta({ fallback: typeof fallback === 'object' ? undefined : fallback }),
      ];
    }),
  ) as { [Name in keyof typeof FIELDS]: z.ZodOptional<(typeof FIELDS)[Name]> },
);

export const shownSettings = z.object({
  ...FIELDS,
  weights: z.record(z.string(), z.number()),
  halfLives: z.record(z.string(), z.number()),
  adjacent: pairs,
});

/** The settings among `changes` over those of `base`. Weights and half-lives change type by type. */
export function settingsWith(
  base: Partial<CatalogueSettings>,
  changes: Partial<CatalogueSettings> = {},
): CatalogueSettings {
  const given = Object.entries(changes).filter(([name, value]) => name in DEFAULTS && value !== undefined);
  return {
    ...DEFAULTS,
    ...base,
    ...Object.fromEntries(given),
    weights: { ...base.weights, ...changes.weights },
    halfLives: { ...base.halfLives, ...changes.halfLives },
  };
}
