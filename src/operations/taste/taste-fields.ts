import { z } from 'zod';
import { idOf, maturityOf, userKey } from '../../base/taste-event.js';
import { tasteOptions } from '../../formats/taste/taste-options.js';
import { SOURCES } from '../../taste/mix.js';
import * as field from '../fields.js';
import { settingFields } from './catalogue-settings.js';

export const catalogue = field.name("The catalogue's name.");

export const user = z
  .union([field.line(500), z.int()])
  .transform((name) => userKey(String(name)))
  .meta({ description: "The user's id.", placeholder: 'id' });

/** Ids as a list, or with commas between. */
export const ids = (description: string) =>
  z
    .union([
      z.string().max(100_000),
      z
        .array(z.union([z.string(), z.int()]))
        .max(5000)
        .readonly(),
    ])
    .transform((given) =>
      (typeof given === 'string' ? given.split(',') : given)
        .map((id) => idOf(String(id).trim()))
        .filter(Boolean),
    )
    .meta({ description, placeholder: 'ids' });

const file = (description: string) => field.rows(description).optional().meta({ placeholder: 'file' });

export const files = z.object({
  events: file('The events: user, item, time and type, an orders export, or a log of ratings.'),
  items: file('The items: id, and any of title, text, genres, year, maturity and hidden.'),
  users: file('A file with a "user" column, and optionally "signup".'),
  ...tasteOptions.shape,
});
export type Files = z.output<typeof files>;

/** A catalogue, or else files with the settings to read them by. */
export const origin = z.strictObject({
  catalogue: catalogue.optional().describe("A catalogue's name, in place of --events and --items."),
  ...files.shape,
  ...settingFields.pick({
    weights: true,
    halfLives: true,
    ratingScale: true,
    holdout: true,
    confidence: true,
    adjacent: true,
  }).shape,
});
export type Origin = z.output<typeof origin>;

export const at = field.text(
  'The moment to answer as of. Default: the last event, or now for a catalogue in use.',
  'time',
);

export const limits = z.object({
  exclude: ids('Items to leave out.').optional(),
  excludeSeen: z.boolean().optional().describe('Leave out seen items even where people buy them again.'),
  maxMaturity: z
    .union([
      z.number().min(0),
      z.string().refine((level) => maturityOf(level) !== undefined, 'not an age or a known level'),
    ])
    .transform((level) => (typeof level === 'number' ? level : maturityOf(level)))
    .optional()
    .meta({ description: 'Leave out items above this age, or all, teen or mature.', placeholder: 'level' }),
});

export const n = z
  .int()
  .min(1)
  .max(100)
  .default(10)
  .meta({ description: 'How many items, up to 100.', placeholder: 'n' });

export const displayed = z.boolean().optional().describe('Count the slate as displayed at once.');

export const dryRun = z.boolean().optional().describe('Do not log the slate.');

export const tasteResult = field.result.extend({ catalogue: z.string().nullable() });

export const pick = z.object({
  id: z.string(),
  title: z.string().nullable(),
  position: z.number(),
  source: z.enum(SOURCES),
  propensity: z.number().describe('The chance that this item came at this position.'),
  reason: z.string(),
  blurb: z.object({ id: z.string(), template: z.number(), model: z.string(), text: z.string() }).optional(),
});

export const servedSlate = z.object({
  user: z.string().nullable(),
  slate: z.string().nullable().describe('Its id in the log, to send back with its events.'),
  version: z.number().nullable(),
  confidence: z.number(),
  items: z.array(pick),
  askForFeedback: z.boolean(),
  quiz: z.array(z.string()).optional().describe('For a first-time user: the genres to ask about.'),
});
export type ServedSlate = z.output<typeof servedSlate>;

export const nextStep = z.object({ message: z.string(), command: z.string().nullable() });
