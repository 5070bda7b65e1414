import { forAll, insertAll, lastNumber } from './bulk.js';
import type { Row } from './rows.js';
import type { Scope } from './schema.js';

export type StoredModel = Omit<Row<'models'>, 'trained' | 'tuned'>;

export type Prediction = Omit<Row<'predictions'>, 'version' | 'text'>;

const PART_BYTES = 3 * 2 ** 18;

/** Oldest first. */
export function listModels({ db, task }: Scope): Promise<StoredModel[]> {
  const columns = ['version', 'kind', 'time', 'provenance'] as const;
  return db.selectFrom('models').select(columns).where('task', '=', task).orderBy('version').execute();
}

export async function addModel(
  scope: Scope,
  model: Omit<Row<'models'>, 'version'>,
  file?: Uint8Array,
): Promise<number> {
  const version = (await lastNumber(scope, 'models')) + 1;
  await insertAll(scope, 'models', [{ ...model, version }]);
  for (let part = 0; file && part * PART_BYTES < file.length; part++) {
    const base64 = Buffer.from(file.subarray(part * PART_BYTES, (part + 1) * PART_BYTES)).toString('base64');
    await insertAll(scope, 'model_parts', [{ version, part, base64 }]);
  }
  return version;
}

export async function modelFile({ db, task }: Scope, version: number): Promise<Uint8Array> {
  const parts = await db
    .selectFrom('model_parts')
    .select('base64')
    .where('task', '=', task)
    .where('version', '=', version)
    .orderBy('part')
    .execute();
  return Buffer.concat(parts.map(({ base64 }) => Buffer.from(base64, 'base64')));
}

export function textsUsedBy(
  { db, task }: Scope,
  version: number,
): Promise<Pick<Row<'models'>, 'trained' | 'tuned'>> {
  return db
    .selectFrom('models')
    .select(['trained', 'tuned'])
    .where('task', '=', task)
    .where('version', '=', version)
    .executeTakeFirstOrThrow();
}

export function predictionsOf(
  { db, task }: Scope,
  version: number,
  texts: readonly number[],
): Promise<Row<'predictions'>[]> {
  return forAll(texts, (some) =>
    db
      .selectFrom('predictions')
      .selectAll()
      .where('task', '=', task)
      .where('version', '=', version)
      .where('text', 'in', some),
  );
}

export async function deletePredictions(
  { db, task }: Scope,
  version: number,
  texts: readonly number[],
): Promise<void> {
  await forAll(texts, (some) =>
    db
      .deleteFrom('predictions')
      .where('task', '=', task)
      .where('version', '=', version)
      .where('text', 'in', some),
  );
}
