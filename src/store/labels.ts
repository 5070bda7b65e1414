import { forAll } from './bulk.js';
import type { Row } from './rows.js';
import type { Scope } from './schema.js';

/** Each text's labels, oldest first. */
export async function labelsOf(
  { db, task }: Scope,
  texts: readonly number[],
): Promise<Map<number, Row<'labels'>[]>> {
  const labels = await forAll([...new Set(texts)], (some) =>
    db.selectFrom('labels').selectAll().where('task', '=', task).where('text', 'in', some),
  );
  const byText = new Map<number, Row<'labels'>[]>();
  for (const { task: _, ...label } of labels.sort((a, b) => a.number - b.number))
    if (!byText.get(label.text)?.push(label)) byText.set(label.text, [label]);
  return byText;
}

/** The texts that have more than one label. */
export function labelledTwice({ db, task }: Scope) {
  const numbers = db
    .selectFrom('labels')
    .select('text')
    .where('task', '=', task)
    .groupBy('text')
    .having(({ fn }) => fn.countAll(), '>', 1);
  return db
    .selectFrom('texts')
    .select(['number', 'role', 'class'])
    .where('task', '=', task)
    .where('number', 'in', numbers)
    .orderBy('number')
    .execute();
}

/** Each vendor and version of the guidelines, in the order that their first labels came. */
export function labelSources({ db, task }: Scope) {
  return db
    .selectFrom('labels')
    .select(['vendor', 'guideline'])
    .where('task', '=', task)
    .groupBy(['vendor', 'guideline'])
    .orderBy(({ fn }) => fn.min('number'))
    .execute();
}
