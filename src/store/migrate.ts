import { type Kysely, sql } from 'kysely';
import { InputError } from '../base/errors.js';
import { createTasks } from './migrations/0001-tasks.js';
import { createAnswers } from './migrations/0002-answers.js';
import { createLabelling } from './migrations/0003-labelling.js';
import { createCatalogues } from './migrations/0004-catalogues.js';
import { createServing } from './migrations/serving-0001.js';
import { createSlates } from './migrations/serving-0002.js';

/** Each part of a workspace, with its steps in order. One that has been released is never edited. */
const PARTS = {
  workspace: { table: 'migrations', steps: [createTasks, createAnswers, createLabelling, createCatalogues] },
  serving: { table: 'serving_migrations', steps: [createServing, createSlates] },
};
export type Part = keyof typeof PARTS;

/** What differs between the databases when migrating. */
export interface Migratable {
  hasTable(db: Kysely<unknown>, name: string): Promise<boolean>;
  /** Keeps other processes from migrating until the transaction ends. */
  lock(db: Kysely<unknown>): Promise<void>;
}

/** Brings a database up to date, all or nothing. One that is up to date is only read. */
export async function migrate(db: Kysely<unknown>, dialect: Migratable, part: Part): Promise<void> {
  const { table: name, steps } = PARTS[part];
  const table = sql.table(name);
  const applied = async (on: Kysely<unknown>) => {
    if (!(await dialect.hasTable(on, name))) return 0;
    const { rows } = await sql<{ latest: number }>`select max(number) as latest from ${table}`.execute(on);
    if (rows[0].latest <= steps.length) return rows[0].latest;
    throw new InputError(
      'bad-workspace',
      `The workspace has format version ${rows[0].latest}, and this release reads up to ${steps.length}.`,
      'Upgrade Stilltrue.',
    );
  };
  if ((await applied(db)) === steps.length) return;
  await db.transaction().execute(async (transaction) => {
    await dialect.lock(transaction);
    const done = await applied(transaction);
    await sql`create table if not exists ${table} (number integer primary key)`.execute(transaction);
    for (const [at, step] of steps.slice(done).entries()) {
      await step(transaction);
      await sql`insert into ${table} values (${done + at + 1})`.execute(transaction);
    }
  });
}
