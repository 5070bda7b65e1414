import { sql } from 'kysely';
import { forAll } from './bulk.js';
import type { Role, Row } from './rows.js';
import type { Scope } from './schema.js';

type Text = Row<'texts'>;

/** The time after `since`, up to and including `until`. */
export interface Span {
  since: number;
  until: number;
}

/** Which texts to take. Each field that is given narrows them. */
export interface Selection extends Partial<Span> {
  origin?: Text['origin'];
  /** Null for the texts that have no role yet. */
  roles?: readonly Role[] | null;
  item?: string;
  labelled?: true;
  classes?: readonly number[];
  leastRank?: number;
  predictedBy?: number;
}

function selected({ db, task }: Scope, selection: Selection) {
  const { origin, item, since, until, roles, labelled, classes, leastRank, predictedBy } = selection;
  let query = db.selectFrom('texts').where('task', '=', task);
  if (origin) query = query.where('origin', '=', origin);
  if (item !== undefined) query = query.where('item', '=', item);
  if (since !== undefined) query = query.where('time', '>', since);
  if (until !== undefined) query = query.where('time', '<=', until);
  if (roles !== undefined)
    query = roles ? query.where('role', 'in', roles) : query.where(sql`coalesce(role, '')`, '=', '');
  if (labelled) query = query.where('class', 'is not', null);
  if (classes) query = query.where('class', 'in', classes);
  if (leastRank !== undefined) query = query.where('rank', '>=', leastRank);

  if (predictedBy === undefined) return query;
  return query.where(({ exists, selectFrom }) =>
    exists(
      selectFrom('predictions')
        .select('version')
        .where('predictions.task', '=', task)
        .where('version', '=', predictedBy)
        .whereRef('predictions.text', '=', 'texts.number'),
    ),
  );
}

/** The first texts in the task's random order, which are a simple random sample. */
export async function sampleTexts(scope: Scope, selection: Selection, size: number): Promise<Text[]> {
  const first = await selected(scope, selection).select('number').orderBy('rank').limit(size).execute();
  const texts = await findTexts(
    scope,
    'number',
    first.map(({ number }) => number).sort((a, b) => a - b),
  );
  return texts.sort((a, b) => a.rank - b.rank);
}

export function findTexts<Key extends 'number' | 'id' | 'hash'>(
  { db, task }: Scope,
  key: Key,
  values: readonly Text[Key][],
): Promise<Text[]> {
  return forAll([...new Set(values)], (some) =>
    db.selectFrom('texts').selectAll().where('task', '=', task).where(sql.ref(key), 'in', some),
  );
}

/** How many texts there are, and the number of the last to arrive: together they tell whether any came. */
export async function countTexts(
  scope: Scope,
  selection: Selection,
): Promise<{ texts: number; last: number }> {
  const { texts, last } = await selected(scope, selection)
    .select(({ fn }) => [fn.countAll<number>().as('texts'), fn.max('number').as('last')])
    .executeTakeFirstOrThrow();
  return { texts, last: last ?? 0 };
}

export async function countAtMost(scope: Scope, selection: Selection, most: number): Promise<number> {
  return (await selected(scope, selection).select('number').limit(most).execute()).length;
}

export async function edgeTime(
  scope: Scope,
  selection: Selection,
  edge: 'min' | 'max',
): Promise<number | undefined> {
  const query = selected(scope, selection).select(({ fn }) => fn[edge]('time').as('time'));
  return (await query.executeTakeFirstOrThrow()).time ?? undefined;
}

export async function countByItem(scope: Scope, selection: Selection): Promise<Map<string | null, number>> {
  const counts = await selected(scope, selection)
    .select(({ fn }) => ['item', fn.countAll<number>().as('texts')])
    .groupBy('item')
    .execute();
  return new Map(counts.map(({ item, texts }) => [item, texts]));
}

export function itemsOf(scope: Scope): Promise<{ item: string; texts: number }[]> {
  return selected(scope, {})
    .where('item', 'is not', null)
    .select(({ fn }) => ['item', fn.countAll<number>().as('texts')])
    .groupBy('item')
    .$narrowType<{ item: string }>()
    .execute();
}

export function countLabelled(scope: Scope, roles: readonly Role[]) {
  return selected(scope, { roles, labelled: true })
    .select(({ fn }) => ['role', 'class', fn.countAll<number>().as('texts')])
    .groupBy(['role', 'class'])
    .execute();
}

/** Every text's number, hash and class, without the texts. */
export function classesOf(scope: Scope, selection: Selection) {
  return selected(scope, selection).select(['number', 'hash', 'class']).execute();
}

export async function updateTexts(
  { db, task }: Scope,
  numbers: readonly number[],
  { tags, ...change }: Partial<Pick<Text, 'role' | 'class' | 'tags' | 'time'>>,
): Promise<void> {
  await forAll(numbers, (some) =>
    db
      .updateTable('texts')
      .set({ ...change, tags: tags && JSON.stringify(tags) })
      .where('task', '=', task)
      .where('number', 'in', some),
  );
}
