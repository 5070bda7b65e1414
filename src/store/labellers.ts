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
