import { sql } from 'kysely';
import type { DayCounts, ServingDatabase } from './serving-schema.js';

export const NO_COUNTS: DayCounts = { calls: 0, failures: 0, cost: 0, refusals: 0, summaries: 0 };
const COUNTS = Object.keys(NO_COUNTS) as (keyof DayCounts)[];

/** Adds to a day's counts, unless that would take one past its cap. One statement decides, for any number of processes. */
export async function addToDay(
  db: ServingDatabase,
  place: { task: number; day: string },
  counts: Partial<DayCounts>,
  caps: Partial<DayCounts> = {},
): Promise<boolean> {
  const added = { ...NO_COUNTS, ...counts };
  const capped = COUNTS.filter((name) => caps[name] !== undefined);
  if (capped.some((name) => added[name] > (caps[name] ?? 0))) return false;
  const total = (name: string) => sql<number>`${sql.ref(`days.${name}`)} + ${sql.ref(`excluded.${name}`)}`;
  const { numInsertedOrUpdatedRows } = await db
    .insertInto('days')
    .values({ ...place, ...added })
    .onConflict((on) =>
      on
        .columns(['task', 'day'])
        .doUpdateSet(Object.fromEntries(COUNTS.map((name) => [name, total(name)])))
        .where(({ and, eb }) => and(capped.map((name) => eb(total(name), '<=', caps[name] ?? 0)))),
    )
    .executeTakeFirstOrThrow();
  return Number(numInsertedOrUpdatedRows) > 0;
}

/** The totals from a day on. */
export async function countsSince(db: ServingDatabase, task: number, day: string): Promise<DayCounts> {
  const totals = { ...NO_COUNTS };
  for (const counts of await db
    .selectFrom('days')
    .selectAll()
    .where('task', '=', task)
    .where('day', '>=', day)
    .execute())
    for (const name of COUNTS) totals[name] += counts[name];
  return totals;
}
