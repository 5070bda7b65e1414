import { createHash, randomBytes } from 'node:crypto';
import type { CallerRole } from '../base/roles.js';
import type { Database, Tables } from './schema.js';

export type StoredToken = Tables['tokens'];

// A token is 256 random bits, so a quick hash is as safe as a slow one.
export const hashOfToken = (token: string) => createHash('sha256').update(token).digest('hex');

/** Returns the token, of which only the hash is kept; or undefined if the name is in use. */
export async function addToken(
  db: Database,
  name: string,
  role: CallerRole,
  made: number,
): Promise<string | undefined> {
  const token = `st_${randomBytes(32).toString('base64url')}`;
  const { numInsertedOrUpdatedRows } = await db
    .insertInto('tokens')
    .values({ hash: hashOfToken(token), name, role, made, revoked: null })
    .onConflict((on) => on.doNothing())
    .executeTakeFirstOrThrow();
  return Number(numInsertedOrUpdatedRows) > 0 ? token : undefined;
}

/** Oldest first, with those that have been revoked. */
export function listTokens(db: Database): Promise<StoredToken[]> {
  return db.selectFrom('tokens').selectAll().orderBy('made').orderBy('name').execute();
}

export async function revokeToken(db: Database, name: string, revoked: number): Promise<void> {
  await db
    .updateTable('tokens')
    .set({ revoked })
    .where('name', '=', name)
    .where('revoked', 'is', null)
    .execute();
}
