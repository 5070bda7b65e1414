import { forAll, insertAll } from './bulk.js';
import type { Row } from './rows.js';
import type { Scope } from './schema.js';

// The tables with one row a text: what waits for an expert, and why the model erred.
type Table = 'disputes' | 'causes';

/** Puts `rows` in the place of whatever `texts` had. */
export async function replaceFor<Own extends Table>(
  scope: Scope,
  table: Own,
  texts: readonly number[],
  rows: readonly Row<Own>[],
): Promise<void> {
  await forAll(texts, (some) =>
    scope.db
      .deleteFrom(table as Table)
      .where('task', '=', scope.task)
      .where('text', 'in', some),
  );
  await insertAll(scope, table, rows);
}

export function listDisputes({ db, task }: Scope): Promise<Row<'disputes'>[]> {
  return db
    .selectFrom('disputes')
    .select(['text', 'reason'])
    .where('task', '=', task)
    .orderBy('text')
    .execute();
}

export async function readCauses({ db, task }: Scope): Promise<Map<number, Row<'causes'>>> {
  const causes = await db
    .selectFrom('causes')
    .select(['text', 'cause', 'source', 'regression'])
    .where('task', '=', task)
    .execute();
  return new Map(causes.map((cause) => [cause.text, cause]));
}

/** Moves the cases that were marked for it into the regression set, once no audit holds them. */
export async function fillRegressionSet({ db, task }: Scope): Promise<void> {
  const marked = db.selectFrom('causes').select('text').where('task', '=', task).where('regression', '=', 1);
  await db
    .updateTable('texts')
    .set({ role: 'regression' })
    .where('task', '=', task)
    .where('number', 'in', marked)
    .where('role', '=', 'train')
    .where('class', 'is not', null)
    .execute();
}
