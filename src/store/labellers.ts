import type { Row } from './rows.js';
import type { Scope } from './schema.js';

export type Labeller = Row<'labellers'>;

export function listLabellers({ db, task }: Scope): Promise<Labeller[]> {
  return db
    .selectFrom('labellers')
    .select(['id', 'vendor', 'expert', 'paused'])
    .where('task', '=', task)
    .execute();
}

export async function writeLabeller({ db, task }: Scope, labeller: Labeller): Promise<void> {
  await db
    .insertInto('labellers')
    .values({ task, ...labeller })
    .onConflict((on) => on.columns(['task', 'id']).doUpdateSet(labeller))
    .execute();
}

/** Whether a labeller is on record in any way. */
export async function hasWorked({ db, task }: Scope, id: string): Promise<boolean> {
  const rows = await db
    .selectFrom('labellers')
    .select('task')
    .where('task', '=', task)
    .where('id', '=', id)
    .execute();
  for (const table of ['leases', 'labels'] as const)
    rows.push(
      ...(await db
        .selectFrom(table)
        .select('task')
        .where('task', '=', task)
        .where('labeller', '=', id)
        .limit(1)
        .execute()),
    );
  return rows.length > 0;
}
