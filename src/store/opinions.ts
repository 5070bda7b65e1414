import { insertAll, lastNumber } from './bulk.js';
import type { Row } from './rows.js';
import type { Scope } from './schema.js';

export type Opinion = Row<'opinions'>;

export async function addOpinions(scope: Scope, opinions: readonly Omit<Opinion, 'number'>[]): Promise<void> {
  const last = await lastNumber(scope, 'opinions');
  await insertAll(
    scope,
    'opinions',
    opinions.map((opinion, at) => ({ ...opinion, number: last + at + 1 })),
  );
}

/** Oldest first. */
export function opinionsSince({ db, task }: Scope, kind: Opinion['kind'], time: number): Promise<Opinion[]> {
  return db
    .selectFrom('opinions')
    .selectAll()
    .where('task', '=', task)
    .where('kind', '=', kind)
    .where('time', '>', time)
    .orderBy('number')
    .execute();
}

/** Tells whether there is such a spot check. */
export async function answerSpotCheck(
  { db, task }: Scope,
  number: number,
  answer: Pick<Opinion, 'agrees' | 'answered' | 'comment'>,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('opinions')
    .set(answer)
    .where('task', '=', task)
    .where('number', '=', number)
    .where('kind', '=', 'spot-check')
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}
