import { randomUUID } from 'node:crypto';
import type { ServingDatabase } from './serving-schema.js';

const PARCELS_AT_ONCE = 500;
const MOST_ENTRIES = 20_000;

/** Each entry is JSON. */
export async function postToInbox(db: ServingDatabase, entries: readonly string[]): Promise<void> {
  await db
    .insertInto('inbox')
    .values({ time: Date.now(), id: randomUUID(), body: `[${entries.join()}]` })
    .execute();
}

export async function hasMail(db: ServingDatabase): Promise<boolean> {
  return (await db.selectFrom('inbox').select('id').limit(1).execute()).length > 0;
}

/** Hands over what was there at the start, oldest first. Two processes may both get an entry, so `store` must be idempotent. */
export async function emptyInbox<Entry>(
  db: ServingDatabase,
  store: (entries: Entry[]) => Promise<void>,
): Promise<void> {
  const { last } = await db
    .selectFrom('inbox')
    .select(({ fn }) => fn.max('time').as('last'))
    .executeTakeFirstOrThrow();
  while (last !== null) {
    const found = await db
      .selectFrom('inbox')
      .selectAll()
      .where('time', '<=', last)
      .orderBy('time')
      .limit(PARCELS_AT_ONCE)
      .execute();
    if (found.length === 0) return;
    let entries = 0;
    const parcels = found.filter(({ body }) => {
      entries += body.length;
      return entries - body.length < MOST_ENTRIES;
    });
    await store(parcels.flatMap(({ body }) => body as Entry[]));
    await db
      .deleteFrom('inbox')
      .where('time', '<=', parcels[parcels.length - 1].time)
      .where(
        'id',
        'in',
        parcels.map(({ id }) => id),
      )
      .execute();
  }
}
