import { z } from 'zod';
import { readOptions } from '../read-options.js';

const column = (what: string) =>
  z
    .string()
    .optional()
    .meta({ description: `The events' column with ${what}, or "none".`, group: 'Reading files:' });

/** How to read events, items and users. */
export const tasteOptions = z.object({
  userColumn: column('the user'),
  itemColumn: column('the item'),
  timeColumn: column('the time'),
  typeColumn: column('the type'),
  valueColumn: column('the rating or other value'),
  ...readOptions.pick({ dateOrder: true, format: true, sheet: true, encoding: true }).shape,
  idColumn: z.string().optional().describe("The items' column with the id."),
});
export type TasteOptions = z.infer<typeof tasteOptions>;
