import type { Scope } from './schema.js';

// The addresses that a task may send texts to. Exports leave them out, so that no file can redirect texts or keys.

export async function readConnection<Detail>({ db, task }: Scope, name: string): Promise<Detail | undefined> {
  const query = db
    .selectFrom('connections')
    .select('detail')
    .where('task', '=', task)
    .where('name', '=', name);
  return (await query.executeTakeFirst())?.detail as Detail | undefined;
}

export async function writeConnection({ db, task }: Scope, name: string, given: object): Promise<void> {
  const detail = JSON.stringify(given);
  await db
    .insertInto('connections')
    .values({ task, name, detail })
    .onConflict((on) => on.columns(['task', 'name']).doUpdateSet({ detail }))
    .execute();
}

export async function removeConnection({ db, task }: Scope, name: string): Promise<void> {
  await db.deleteFrom('connections').where('task', '=', task).where('name', '=', name).execute();
}
