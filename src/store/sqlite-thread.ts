import { parentPort, workerData } from 'node:worker_threads';
import type { QueryResult } from 'kysely';
import { openSqliteFile } from './sqlite-file.js';

/** Null closes the file. */
export type Query = { sql: string; parameters: readonly unknown[] } | null;
export type Outcome = QueryResult<unknown> | { failure: string };

const file = openSqliteFile(workerData);

function run({ sql, parameters }: NonNullable<Query>): Outcome {
  try {
    const statement = file.prepare(sql);
    if (statement.reader) return { rows: statement.all(parameters) };
    return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
  } catch (error) {
    return { failure: String(error) };
  }
}

parentPort?.on('message', (query: Query) => {
  if (query) return parentPort?.postMessage(run(query));
  file.close();
  parentPort?.close();
});
