import { randomUUID } from 'node:crypto';
import type { Scope, Tables } from './schema.js';
import { listWebhooks } from './webhooks.js';

export type StoredAlert = Tables['alerts'];

/** Opens an episode, and queues it for every webhook. One that is open already is only marked as seen. */
export function raiseAlert(
  { db, task }: Scope,
  alert: Pick<StoredAlert, 'kind' | 'subject' | 'message'>,
  now: number,
): Promise<boolean> {
  return db.transaction().execute(async (transaction) => {
    const id = randomUUID();
    const stored = await transaction
      .insertInto('alerts')
      .values({ ...alert, id, task, opened: now, seen: now, closed: null })
      .onConflict((on) =>
        on.columns(['task', 'kind', 'subject']).where('closed', 'is', null).doUpdateSet({ seen: now }),
      )
      .returning('id')
      .executeTakeFirstOrThrow();
    if (stored.id !== id) return false;
    for (const webhook of await listWebhooks(transaction))
      await transaction
        .insertInto('deliveries')
        .values({ alert: id, webhook: webhook.id, attempts: 0, due: now, error: null })
        .execute();
    return true;
  });
}

/** Ends the episodes that have not been seen since a time. */
export async function closeAlerts({ db, task }: Scope, since: number): Promise<void> {
  await db
    .updateTable('alerts')
    .set(({ ref }) => ({ closed: ref('seen') }))
    .where('task', '=', task)
    .where('closed', 'is', null)
    .where('seen', '<', since)
    .execute();
}

/** Newest first. */
export function listAlerts({ db, task }: Scope): Promise<StoredAlert[]> {
  return db
    .selectFrom('alerts')
    .selectAll()
    .where('task', '=', task)
    .orderBy('opened', 'desc')
    .orderBy('id')
    .execute();
}
