import type { Database, Tables } from './schema.js';

export type Webhook = Tables['webhooks'];

export function listWebhooks(db: Database): Promise<Webhook[]> {
  return db.selectFrom('webhooks').selectAll().orderBy('made').orderBy('id').execute();
}

export async function addWebhook(db: Database, webhook: Webhook): Promise<void> {
  await db
    .insertInto('webhooks')
    .values(webhook)
    .onConflict((on) => on.doNothing())
    .execute();
}

export async function removeWebhook(db: Database, id: string): Promise<void> {
  await db.deleteFrom('webhooks').where('id', '=', id).execute();
  await db.deleteFrom('deliveries').where('webhook', '=', id).execute();
}

export function dueDeliveries(db: Database, now: number) {
  return db
    .selectFrom('deliveries')
    .innerJoin('alerts', 'alerts.id', 'deliveries.alert')
    .innerJoin('webhooks', 'webhooks.id', 'deliveries.webhook')
    .leftJoin('tasks', 'tasks.id', 'alerts.task')
    .leftJoin('catalogues', 'catalogues.id', 'alerts.task')
    .select(['alert', 'webhook', 'attempts', 'url', 'webhooks.secret', 'kind', 'message', 'opened'])
    .select(({ fn }) => fn.coalesce('tasks.name', 'catalogues.name').as('task'))
    .where('due', '<=', now)
    .orderBy('opened')
    .execute();
}

/** Changes a delivery that has had just so many attempts, which lets one process of several take the next. */
export async function updateDelivery(
  db: Database,
  { alert, webhook, attempts }: Pick<Tables['deliveries'], 'alert' | 'webhook' | 'attempts'>,
  change: Partial<Tables['deliveries']>,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('deliveries')
    .set(change)
    .where('alert', '=', alert)
    .where('webhook', '=', webhook)
    .where('attempts', '=', attempts)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}

export function failedDeliveries(db: Database) {
  return db.selectFrom('deliveries').select(['webhook', 'error']).where('error', 'is not', null).execute();
}
