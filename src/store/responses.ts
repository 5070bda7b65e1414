import { sql } from 'kysely';
import type { ServingDatabase, ServingTables } from './serving-schema.js';

type Kept = ServingTables['responses'];

export const KEY_HOURS = 24;

/** Takes an idempotency key, or else returns what its first use left. */
export async function claimKey(db: ServingDatabase, key: string, request: string): Promise<Kept | undefined> {
  const time = Date.now();
  const { numInsertedOrUpdatedRows } = await db
    .insertInto('responses')
    .values({ key, request, time, response: null })
    .onConflict((on) => on.doNothing())
    .executeTakeFirstOrThrow();
  if (Number(numInsertedOrUpdatedRows) > 0) return undefined;
  const kept = await db.selectFrom('responses').selectAll().where('key', '=', key).executeTakeFirst();
  return kept ?? claimKey(db, key, request);
}

export async function keepResponse(db: ServingDatabase, key: string, response: string): Promise<void> {
  await db.updateTable('responses').set({ response }).where('key', '=', key).execute();
}

export async function releaseKey(db: ServingDatabase, key: string): Promise<void> {
  await db.deleteFrom('responses').where('key', '=', key).execute();
}

export async function dropOldResponses(db: ServingDatabase): Promise<void> {
  await db
    .deleteFrom('responses')
    .where('time', '<', Date.now() - KEY_HOURS * 3_600_000)
    .execute();
}

/** Drops the kept responses that have a field with this value. */
export async function dropResponsesNaming(db: ServingDatabase, field: string, value: string): Promise<void> {
  const text = `"${field}":${JSON.stringify(value)}`;
  await db.deleteFrom('responses').where(sql<boolean>`replace(response, ${text}, '') <> response`).execute();
}
