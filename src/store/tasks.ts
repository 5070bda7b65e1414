import { randomInt } from 'node:crypto';
import { insertAll } from './bulk.js';
import { type Row, TASK_ROWS, type TaskRow, type TaskTable } from './rows.js';
import type { Database, Scope } from './schema.js';

export type StoredTask = TaskRow & { id: number };

/** With those that are still being made. */
export function listTasks(db: Database): Promise<StoredTask[]> {
  return db.selectFrom('tasks').selectAll().orderBy('name').execute();
}

export function findTask(db: Database, name: string): Promise<StoredTask | undefined> {
  return db
    .selectFrom('tasks')
    .selectAll()
    .where('name', '=', name)
    .where('live', 'is not', null)
    .executeTakeFirst();
}

export function readTask({ db, task }: Scope): Promise<StoredTask> {
  return db.selectFrom('tasks').selectAll().where('id', '=', task).executeTakeFirstOrThrow();
}

export async function createTask(db: Database, task: TaskRow): Promise<Scope> {
  const id = randomInt(2 ** 31 - 1);
  const monitor = task.monitor && JSON.stringify(task.monitor);
  await db
    .insertInto('tasks')
    .values({ ...task, id, monitor, settings: JSON.stringify(task.settings) })
    .execute();
  return { db, task: id };
}

export async function deleteTask({ db, task }: Scope): Promise<void> {
  for (const table of [
    ...(Object.keys(TASK_ROWS) as TaskTable[]),
    'snapshots',
    'connections',
    'alerts',
  ] as const)
    await db.deleteFrom(table).where('task', '=', task).execute();
  await db.deleteFrom('tasks').where('id', '=', task).execute();
}

/** Must come first in a transaction that changes a task, since it also makes other writers wait. */
export function nextRevision({ db, task }: Scope, step: 0 | 1 = 1): Promise<StoredTask> {
  return db
    .updateTable('tasks')
    .set((row) => ({ revision: row('revision', '+', step) }))
    .where('id', '=', task)
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** For settings that monitoring does not read. */
export async function writeSettings({ db, task }: Scope, settings: TaskRow['settings']): Promise<void> {
  await db
    .updateTable('tasks')
    .set({ settings: JSON.stringify(settings) })
    .where('id', '=', task)
    .execute();
}

/** Marks the traffic as due for another look, with any change that makes it so. */
export async function touchTraffic(
  { db, task }: Scope,
  { live, settings, monitor }: Partial<Pick<TaskRow, 'live' | 'settings' | 'monitor'>> = {},
): Promise<void> {
  await db
    .updateTable('tasks')
    .set(({ ref }) => ({
      live,
      monitor: monitor && JSON.stringify(monitor),
      settings: settings && JSON.stringify(settings),
      traffic_revision: ref('revision'),
    }))
    .where('id', '=', task)
    .execute();
}

export function readClasses({ db, task }: Scope): Promise<Row<'classes'>[]> {
  const columns = ['number', 'name', 'former', 'merged_into'] as const;
  return db.selectFrom('classes').select(columns).where('task', '=', task).orderBy('number').execute();
}

export async function writeClasses(scope: Scope, classes: readonly Row<'classes'>[]): Promise<void> {
  await scope.db.deleteFrom('classes').where('task', '=', scope.task).execute();
  await insertAll(scope, 'classes', classes);
}

export async function wasImported({ db, task }: Scope, digest: string): Promise<boolean> {
  const found = db.selectFrom('imports').select('time').where('task', '=', task).where('digest', '=', digest);
  return (await found.execute()).length > 0;
}
