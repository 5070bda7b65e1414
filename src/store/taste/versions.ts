import { forAll } from '../bulk.js';
import type { Tables } from '../schema.js';
import type { CatalogueScope } from './catalogues.js';

type Kind = Tables['catalogue_versions']['kind'];
export type StoredBlurb = Omit<Tables['blurbs'], 'catalogue'>;

/** Oldest first: all of a kind, or one. */
export async function readVersions<Detail>({ db, catalogue }: CatalogueScope, kind: Kind, version?: number) {
  const query = db
    .selectFrom('catalogue_versions')
    .select(['version', 'detail'])
    .where('catalogue', '=', catalogue)
    .where('kind', '=', kind);
  const rows = await (version === undefined ? query : query.where('version', '=', version))
    .orderBy('version')
    .execute();
  return rows.map((row) => ({ ...(row.detail as Detail), version: row.version }));
}

export async function writeVersion<Version extends { version: number }>(
  { db, catalogue }: CatalogueScope,
  kind: Kind,
  { version, ...rest }: Version,
): Promise<void> {
  const detail = JSON.stringify(rest);
  await db
    .insertInto('catalogue_versions')
    .values({ catalogue, kind, version, detail })
    .onConflict((on) => on.columns(['catalogue', 'kind', 'version']).doUpdateSet({ detail }))
    .execute();
}

export async function nextVersion({ db, catalogue }: CatalogueScope, kind: Kind): Promise<number> {
  const last = db.selectFrom('catalogue_versions').select(({ fn }) => fn.max('version').as('version'));
  return (
    ((await last.where('catalogue', '=', catalogue).where('kind', '=', kind).executeTakeFirst())?.version ??
      0) + 1
  );
}

export function findBlurbs(
  { db, catalogue }: CatalogueScope,
  items: readonly string[],
): Promise<StoredBlurb[]> {
  const query = db
    .selectFrom('blurbs')
    .select(['item', 'template', 'text', 'score'])
    .where('catalogue', '=', catalogue);
  return forAll(items, (some) => query.where('item', 'in', some));
}

export async function addBlurb({ db, catalogue }: CatalogueScope, blurb: StoredBlurb): Promise<void> {
  await db
    .insertInto('blurbs')
    .values({ ...blurb, catalogue })
    .onConflict((on) => on.doNothing())
    .execute();
}

export async function dropBlurbs({ db, catalogue }: CatalogueScope, items: readonly string[]): Promise<void> {
  await forAll(items, (some) =>
    db.deleteFrom('blurbs').where('catalogue', '=', catalogue).where('item', 'in', some),
  );
}
