import { randomBytes, randomInt } from 'node:crypto';
import type { Selectable } from 'kysely';
import type { TasteItem } from '../../base/taste-event.js';
import { forAll, inGroups } from '../bulk.js';
import type { Database, Tables } from '../schema.js';
import type { ServingDatabase } from '../serving-schema.js';

export type StoredCatalogue = Selectable<Tables['catalogues']>;

/** One catalogue's part of the databases, or of a transaction on the first. */
export interface CatalogueScope {
  db: Database;
  serving: ServingDatabase;
  catalogue: number;
}

export function listCatalogues(db: Database): Promise<StoredCatalogue[]> {
  return db.selectFrom('catalogues').selectAll().orderBy('name').execute();
}

export function findCatalogue(db: Database, name: string): Promise<StoredCatalogue | undefined> {
  return db.selectFrom('catalogues').selectAll().where('name', '=', name).executeTakeFirst();
}

/** Must come first in a transaction that changes a catalogue, since it makes other writers wait. It makes one that is new. */
export function lockCatalogue(db: Database, name: string): Promise<StoredCatalogue> {
  const [id, secret] = [-randomInt(1, 2 ** 31), randomBytes(16).toString('hex')];
  return db
    .insertInto('catalogues')
    .values({ id, name, secret, revision: 1, settings: '{}', detail: '{}' })
    .onConflict((on) =>
      on.column('name').doUpdateSet((row) => ({ revision: row('catalogues.revision', '+', 1) })),
    )
    .returningAll()
    .executeTakeFirstOrThrow();
}

export async function writeCatalogue(
  { db, catalogue }: CatalogueScope,
  part: 'settings' | 'detail',
  value: object,
): Promise<void> {
  await db.updateTable('catalogues').set(part, JSON.stringify(value)).where('id', '=', catalogue).execute();
}

/** All of them, or those that have changed since a revision. */
export async function readItems({ db, catalogue }: CatalogueScope, since = 0): Promise<TasteItem[]> {
  const query = db.selectFrom('catalogue_items').select('body').where('catalogue', '=', catalogue);
  return (await query.where('revision', '>', since).execute()).map(({ body }) => body);
}

export async function findItems(
  { db, catalogue }: CatalogueScope,
  ids: readonly string[],
): Promise<Map<string, TasteItem>> {
  const query = db.selectFrom('catalogue_items').select('body').where('catalogue', '=', catalogue);
  return new Map(
    (await forAll(ids, (some) => query.where('id', 'in', some))).map(({ body }) => [body.id, body]),
  );
}

export async function writeItems(
  { db, catalogue }: CatalogueScope,
  items: readonly TasteItem[],
  revision: number,
): Promise<void> {
  for (const some of inGroups(items))
    await db
      .insertInto('catalogue_items')
      .values(some.map((item) => ({ catalogue, id: item.id, revision, body: JSON.stringify(item) })))
      .onConflict((on) =>
        on.columns(['catalogue', 'id']).doUpdateSet(({ ref }) => ({ revision, body: ref('excluded.body') })),
      )
      .execute();
}

const PART_BYTES = 3 * 2 ** 20;

export async function writeScene({ db, catalogue }: CatalogueScope, bytes: Buffer): Promise<void> {
  await db.deleteFrom('scene_parts').where('catalogue', '=', catalogue).execute();
  for (let part = 0; part * PART_BYTES < bytes.length; part++) {
    const base64 = bytes.toString('base64', part * PART_BYTES, (part + 1) * PART_BYTES);
    await db.insertInto('scene_parts').values({ catalogue, part, base64 }).execute();
  }
}

/** In one statement, so that the parts are all of one scene. */
export async function readScene({ db, catalogue }: CatalogueScope): Promise<Buffer> {
  const parts = await db
    .selectFrom('scene_parts')
    .select('base64')
    .where('catalogue', '=', catalogue)
    .orderBy('part')
    .execute();
  return Buffer.concat(parts.map(({ base64 }) => Buffer.from(base64, 'base64')));
}

export async function appendToLog(
  { db, catalogue }: CatalogueScope,
  entry: { time: number; kind: string; message: string },
): Promise<void> {
  const last = db
    .selectFrom('catalogue_log')
    .select(({ fn }) => fn.max('number').as('number'))
    .where('catalogue', '=', catalogue);
  const number = ((await last.executeTakeFirst())?.number ?? 0) + 1;
  await db
    .insertInto('catalogue_log')
    .values({ ...entry, catalogue, number })
    .execute();
}

/** Newest first. */
export function readLog({ db, catalogue }: CatalogueScope) {
  return db
    .selectFrom('catalogue_log')
    .select(['time', 'kind', 'message'])
    .where('catalogue', '=', catalogue)
    .orderBy('number', 'desc')
    .execute();
}
