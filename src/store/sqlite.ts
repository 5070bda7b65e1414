import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type QueryResult,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  sql,
} from 'kysely';
import type { Migratable, Part } from './migrate.js';
import { openSqliteFile } from './sqlite-file.js';
import type { Outcome, Query } from './sqlite-thread.js';

/** A deferred transaction that reads first fails at once if another process has written meanwhile. */
class ImmediateDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection, settings?: { accessMode?: string }) {
    await connection.executeQuery(
      CompiledQuery.raw(settings?.accessMode === 'read only' ? 'begin' : 'begin immediate'),
    );
  }
}

/** Runs statements on a thread, so that waiting for the disk or a lock holds up nothing else. */
class ThreadDriver extends ImmediateDriver {
  readonly #thread: Worker;
  #last: Promise<unknown> = Promise.resolve();

  constructor(path: string) {
    // Of Kysely's driver, only the turn-taking and the transactions are used.
    super({ database: {} as SqliteDatabase });
    const script = createRequire(import.meta.url).resolve('#sqlite-thread');
    this.#thread = new Worker(script, { workerData: path, execArgv: [] });
  }

  override async acquireConnection(): Promise<DatabaseConnection> {
    const { streamQuery } = await super.acquireConnection();
    return { streamQuery, executeQuery: ({ sql, parameters }) => this.#run({ sql, parameters }) };
  }

  override async destroy(): Promise<void> {
    if (this.#thread.threadId < 0) return;
    this.#thread.postMessage(null);
    await once(this.#thread, 'exit');
  }

  #run<Found>(query: Query): Promise<QueryResult<Found>> {
    const result = this.#last.then(async () => {
      this.#thread.postMessage(query);
      const [outcome]: Outcome[] = await once(this.#thread, 'message');
      if ('failure' in outcome) throw new Error(outcome.failure);
      return outcome as QueryResult<Found>;
    });
    this.#last = result.catch(() => {});
    return result;
  }
}

/** Each part has a file, and so a write lock, of its own. */
export function openSqlite(folder: string, part: Part, onThread = false): Dialect & Migratable {
  if (mkdirSync(folder, { recursive: true, mode: 0o700 })) writeFileSync(join(folder, '.gitignore'), '*\n');
  const path = join(folder, `${part}.sqlite`);
  const config = { database: async () => openSqliteFile(path) };
  return Object.assign(new SqliteDialect(config), {
    createDriver: () => (onThread ? new ThreadDriver(path) : new ImmediateDriver(config)),
    hasTable: async (db, name) =>
      (await sql`select 1 from sqlite_master where name = ${name}`.execute(db)).rows.length > 0,
    lock: async () => {},
  } satisfies Migratable & Partial<Dialect>);
}
