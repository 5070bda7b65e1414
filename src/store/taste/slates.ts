import { sql } from 'kysely';
import { forAll } from '../bulk.js';
import type { CatalogueScope } from './catalogues.js';

interface Keyed {
  id: string;
  user: string;
  time: number;
  genre?: string;
}

const slatesOf = ({ serving, catalogue }: CatalogueScope) =>
  serving.selectFrom('slates').select('body').where('catalogue', '=', catalogue);

export async function addSlates(
  { serving, catalogue }: CatalogueScope,
  slates: readonly Keyed[],
): Promise<void> {
  const rows = slates.map((slate) => ({
    catalogue,
    id: slate.id,
    user: slate.user,
    time: slate.time,
    genre: slate.genre ?? null,
    body: JSON.stringify(slate),
  }));
  await forAll(rows, (some) => serving.insertInto('slates').values(some));
}

export async function findSlates<Slate>(
  scope: CatalogueScope,
  by: 'id' | 'user',
  values: readonly string[],
): Promise<Slate[]> {
  const rows = await forAll(values, (some) => slatesOf(scope).where(by, 'in', some));
  return rows.map(({ body }) => body as Slate);
}

/** Newest first. */
export async function latestSlates<Slate>(
  scope: CatalogueScope,
  {
    limit,
    user,
    singleGenre,
    before,
  }: { limit: number; user?: string; singleGenre?: boolean; before?: number },
): Promise<Slate[]> {
  let query = slatesOf(scope).orderBy('time', 'desc').orderBy('id', 'desc').limit(limit);
  if (user !== undefined) query = query.where('user', '=', user);
  if (singleGenre) query = query.where('genre', 'is not', null);
  if (before !== undefined) query = query.where('time', '<=', before);
  return (await query.execute()).map(({ body }) => body as Slate);
}

export async function firstSlateTime({ serving, catalogue }: CatalogueScope): Promise<number | undefined> {
  const query = serving
    .selectFrom('slates')
    .select(sql<number | null>`min(time)`.as('time'))
    .where('catalogue', '=', catalogue);
  return (await query.executeTakeFirst())?.time ?? undefined;
}

/** Returns how many there were. */
export async function dropSlates(
  { serving, catalogue }: CatalogueScope,
  which: { user: string } | { before: number },
): Promise<number> {
  const query = serving.deleteFrom('slates').where('catalogue', '=', catalogue);
  const chosen =
    'user' in which ? query.where('user', '=', which.user) : query.where('time', '<', which.before);
  return Number((await chosen.executeTakeFirstOrThrow()).numDeletedRows);
}
