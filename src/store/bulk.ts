import { CompiledQuery, sql } from 'kysely';
import { KEYS, type Row, TASK_ROWS, type TaskTable } from './rows.js';
import type { Database, Scope } from './schema.js';

const ROWS_PER_STATEMENT = 500;

export function* inGroups<Item>(items: readonly Item[], size = ROWS_PER_STATEMENT): Generator<Item[]> {
  for (let first = 0; first < items.length; first += size) yield items.slice(first, first + size);
}

/** Runs a query with an `in` list for any number of values. */
export async function forAll<Value, Found>(
  values: readonly Value[],
  query: (some: Value[]) => { execute(): Promise<Found[]> },
): Promise<Found[]> {
  const found: Found[][] = [];
  for (const some of inGroups(values)) found.push(await query(some).execute());
  return found.flat();
}

// Building a statement takes longer than running it, so a full one is built once for each kind of database.
const fullInserts = new WeakMap<object, Map<TaskTable, string>>();

function insertStatement(db: Database, table: TaskTable, columns: readonly string[], rows: number): string {
  const { adapter } = db.getExecutor();
  const built = fullInserts.get(adapter) ?? new Map<TaskTable, string>();
  fullInserts.set(adapter, built);
  const known = rows === ROWS_PER_STATEMENT && built.get(table);
  if (known) return known;
  const blank = Object.fromEntries(['task', ...columns].map((column) => [column, 0]));
  const insert = db.insertInto(table).values(new Array(rows).fill(blank));
  // These are the only rows that two processes may both bring.
  const statement = (
    table === 'predictions' || table === 'answers' ? insert.onConflict((on) => on.doNothing()) : insert
  ).compile().sql;
  if (rows === ROWS_PER_STATEMENT) built.set(table, statement);
  return statement;
}

/** Returns how many rows were new. */
export async function insertAll<Table extends TaskTable>(
  { db, task }: Scope,
  table: Table,
  rows: readonly Row<Table>[],
): Promise<number> {
  const columns = Object.keys(TASK_ROWS[table].shape) as (keyof Row<Table> & string)[];
  let inserted = 0;
  for (const some of inGroups(rows)) {
    const values: unknown[] = [];
    for (const row of some) {
      values.push(task);
      for (const column of columns) values.push(stored(row[column]));
    }
    const statement = insertStatement(db, table, columns, some.length);
    inserted += Number((await db.executeQuery(CompiledQuery.raw(statement, values))).numAffectedRows);
  }
  return inserted;
}

function stored(value: unknown): unknown {
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : value;
}

/** All of a task's rows in one table, in order of key. */
export async function* readAll<Table extends TaskTable>(
  { db, task }: Scope,
  table: Table,
): AsyncGenerator<Row<Table>[]> {
  const columns = sql.join(Object.keys(TASK_ROWS[table].shape).map((column) => sql.ref(column)));
  const names: readonly string[] = KEYS[table];
  const key = sql.join(names.map((column) => sql.ref(column)));
  const size = table.startsWith('model') ? 8 : ROWS_PER_STATEMENT;
  for (let after = sql``; ; ) {
    const { rows } = await sql<Row<Table>>`select ${columns} from ${sql.table(table)}
      where task = ${task} ${after} order by ${key} limit ${size}`.execute(db);
    const last: Record<string, unknown> | undefined = rows.at(-1);
    if (!last) return;
    after = sql`and (${key}) > (${sql.join(names.map((column) => last[column]))})`;
    yield rows;
  }
}

/** The highest number in use, or 0. */
export async function lastNumber(
  { db, task }: Scope,
  table: Exclude<TaskTable, 'imports' | 'labellers'>,
): Promise<number> {
  const { rows } = await sql<{ last: number | null }>`select max(${sql.ref(KEYS[table][0])}) as last
    from ${sql.table(table)} where task = ${task}`.execute(db);
  return rows[0].last ?? 0;
}
