import { sql } from 'kysely';
import { forAll } from './bulk.js';
import type { Row } from './rows.js';
import type { Scope } from './schema.js';

export type Lease = Row<'leases'>;

/** A labeller, perhaps a vendor's; or a vendor as a whole. */
export type Holder = Pick<Lease, 'labeller' | 'vendor'>;

const isOf = (table: string, { labeller, vendor }: Holder) =>
  labeller
    ? sql<boolean>`${sql.ref(`${table}.labeller`)} = ${labeller}`
    : sql<boolean>`${sql.ref(`${table}.vendor`)} = ${vendor}`;

const held = ({ db, task }: Scope, now: number) =>
  db.selectFrom('leases').where('task', '=', task).where('done', '=', 0).where('until', '>', now);

/** Those that are neither answered nor past their time, oldest first. */
export function activeLeases(scope: Scope, now: number): Promise<Lease[]> {
  return held(scope, now).selectAll().orderBy('number').execute();
}

export function findLeases({ db, task }: Scope, numbers: readonly number[]): Promise<Lease[]> {
  return forAll(numbers, (some) =>
    db.selectFrom('leases').selectAll().where('task', '=', task).where('number', 'in', some),
  );
}

export async function updateLeases(
  { db, task }: Scope,
  numbers: readonly number[],
  change: Partial<Pick<Lease, 'done' | 'until'>>,
): Promise<void> {
  await forAll(numbers, (some) =>
    db.updateTable('leases').set(change).where('task', '=', task).where('number', 'in', some),
  );
}

/**
 * The texts of a batch that still want an answer which this holder could give, from the top down. Those that
 * are held at `now` are left out. A second opinion must be another's, and in a shared sample another vendor's.
 */
export async function wantedFrom(
  { db, task }: Scope,
  { number, purpose }: Pick<Row<'batches'>, 'number' | 'purpose'>,
  holder: Holder,
  { limit, now }: { limit: number; now: number },
): Promise<number[]> {
  const onText = (table: string) =>
    sql`from ${sql.table(table)} where ${sql.ref(`${table}.task`)} = ${task} and ${sql.ref(`${table}.text`)} = members.text`;
  const isRival = (table: string) =>
    purpose === 'shared'
      ? sql`${sql.ref(`${table}.batch`)} = ${number} and coalesce(${sql.ref(`${table}.vendor`)}, '') = ${holder.vendor ?? ''}`
      : isOf(table, holder);
  // The sum keeps the planner to the index by text.
  const active = sql`${onText('leases')} and leases.done + 0 = 0 and leases.until > ${now}`;
  const { rows } = await sql<{ text: number }>`select text from members
    where task = ${task} and batch = ${number} and (answered = 0 or extra > 0)
      and 1 - answered + extra > (select count(*) ${active})
      and not exists (select 1 ${active} and ${isRival('leases')})
      and (answered = ${purpose === 'relabel' ? -1 : 0} or not exists (select 1 ${onText('labels')} and ${isRival('labels')}))
    order by place limit ${limit}`.execute(db);
  return rows.map(({ text }) => text);
}
