import { sql } from 'kysely';
import { forAll } from './bulk.js';
import type { Row } from './rows.js';
import type { Scope } from './schema.js';

type Served = Row<'answers'>;

/** Each text's latest answer. */
export async function latestAnswers(
  { db, task }: Scope,
  texts: readonly number[],
): Promise<Map<number, Served>> {
  const found = await forAll(texts, (some) =>
    db.selectFrom('answers').selectAll().where('task', '=', task).where('text', 'in', some),
  );
  return new Map(found.sort((a, b) => a.time - b.time).map((answer) => [answer.text, answer]));
}

/** Newest first, from just before a place in that order. */
export function pageOfAnswers(
  { db, task }: Scope,
  limit: number,
  before?: Pick<Served, 'time' | 'text'>,
): Promise<Served[]> {
  const query = db
    .selectFrom('answers')
    .selectAll()
    .where('task', '=', task)
    .orderBy('time', 'desc')
    .orderBy('text', 'desc')
    .limit(limit);
  return (
    before ? query.where(sql<boolean>`(time, text) < (${before.time}, ${before.text})`) : query
  ).execute();
}

export function tallyAnswers({ db, task }: Scope, since: number) {
  return db
    .selectFrom('answers')
    .select(({ fn }) => [
      'tier',
      'reason',
      'cached',
      fn.countAll<number>().as('texts'),
      fn.sum<number>('cost').as('cost'),
    ])
    .where('task', '=', task)
    .where('time', '>', since)
    .groupBy(['tier', 'reason', 'cached'])
    .execute();
}
