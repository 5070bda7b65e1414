import { groupBy } from '../base/group-by.js';
import { forAll, insertAll, lastNumber } from './bulk.js';
import type { Row } from './rows.js';
import type { Scope } from './schema.js';

export type Batch = Row<'batches'> & { size: number; answered: number; extra: number };
export type Member = Row<'members'>;
export type NewMember = Omit<Member, 'batch' | 'place' | 'extra'> & { extra?: number };

/** Oldest first. */
export async function listBatches({ db, task }: Scope): Promise<Batch[]> {
  const tallies = await db
    .selectFrom('members')
    .select(({ fn }) => [
      'batch',
      fn.countAll<number>().as('size'),
      fn.sum<number>('answered').as('answered'),
      fn.sum<number>('extra').as('extra'),
    ])
    .where('task', '=', task)
    .groupBy('batch')
    .execute();
  const byBatch = new Map(tallies.map(({ batch, ...tally }) => [batch, tally]));
  const batches = await db
    .selectFrom('batches')
    .selectAll()
    .where('task', '=', task)
    .orderBy('number')
    .execute();
  return batches.map((batch) => ({ ...batch, size: 0, answered: 0, extra: 0, ...byBatch.get(batch.number) }));
}

export async function addBatch(
  scope: Scope,
  batch: Omit<Row<'batches'>, 'number' | 'retired'>,
  members: readonly NewMember[],
): Promise<number> {
  const number = (await lastNumber(scope, 'batches')) + 1;
  await insertAll(scope, 'batches', [{ ...batch, number, retired: 0 }]);
  await insertAll(
    scope,
    'members',
    members.map((member, at) => ({ extra: 0, ...member, batch: number, place: at + 1 })),
  );
  return number;
}

export function membersOf({ db, task }: Scope, batch: number): Promise<Member[]> {
  return db
    .selectFrom('members')
    .selectAll()
    .where('task', '=', task)
    .where('batch', '=', batch)
    .orderBy('place')
    .execute();
}

/** The places that some texts have in any batch. */
export function membershipsOf({ db, task }: Scope, texts: readonly number[]): Promise<Member[]> {
  return forAll(texts, (some) =>
    db.selectFrom('members').selectAll().where('task', '=', task).where('text', 'in', some),
  );
}

export async function updateMembers({ db, task }: Scope, members: readonly Member[]): Promise<void> {
  for (const own of groupBy(
    members,
    ({ batch, answered, extra }) => `${batch} ${answered} ${extra}`,
  ).values()) {
    const [{ batch, answered, extra }] = own;
    await forAll(
      own.map(({ place }) => place),
      (some) =>
        db
          .updateTable('members')
          .set({ answered, extra })
          .where('task', '=', task)
          .where('batch', '=', batch)
          .where('place', 'in', some),
    );
  }
}

export async function relabelBatches({ db, task }: Scope): Promise<number[]> {
  const found = await db
    .selectFrom('batches')
    .select('number')
    .where('task', '=', task)
    .where('purpose', '=', 'relabel')
    .execute();
  return found.map(({ number }) => number);
}

/** Lets a batch's texts join training, except those that a batch in service also holds. */
export async function retireBatch(scope: Scope, batch: number): Promise<void> {
  const { db, task } = scope;
  await db
    .updateTable('batches')
    .set({ retired: 1 })
    .where('task', '=', task)
    .where('number', '=', batch)
    .execute();
  const inService = (await listBatches(scope)).filter(
    ({ purpose, retired }) => (purpose === 'audit' || purpose === 'test') && !retired,
  );
  const texts = (await membersOf(scope, batch)).map(({ text }) => text);
  const memberships = await membershipsOf(scope, texts);
  const held = new Set(
    memberships
      .filter((member) => inService.some(({ number }) => number === member.batch))
      .map(({ text }) => text),
  );
  await forAll(
    texts.filter((text) => !held.has(text)),
    (some) =>
      db
        .updateTable('texts')
        .set({ role: 'train' })
        .where('task', '=', task)
        .where('number', 'in', some)
        .where('role', '=', 'audit'),
  );
}
