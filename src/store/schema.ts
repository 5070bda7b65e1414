import type { ColumnType, Kysely, KyselyPlugin } from 'kysely';
import type { CallerRole } from '../base/roles.js';
import type { Row, TaskRow, TaskTable } from './rows.js';
import type { CatalogueTables } from './taste/schema.js';

/** Objects and lists are written as JSON text, and come back parsed. */
type Stored<Columns> = {
  [Name in keyof Columns]: NonNullable<Columns[Name]> extends object
    ? ColumnType<Columns[Name], string | null, string | null>
    : Columns[Name];
};

export type JobState = 'running' | 'done' | 'failed' | 'cancelled';

export type Tables = { [Table in TaskTable]: Stored<Row<Table> & { task: number }> } & CatalogueTables & {
    tasks: Stored<TaskRow & { id: number }>;
    /** What can be worked out again, with the `basis` that it was worked out from. */
    snapshots: Stored<{ task: number; name: string; basis: string; body: object }>;
    connections: Stored<{ task: number; name: string; detail: object }>;
    tokens: { hash: string; name: string; role: CallerRole; made: number; revoked: number | null };
    webhooks: { id: string; url: string; secret: string; made: number };
    /** One row an episode. `subject` tells apart episodes of one kind. */
    alerts: {
      id: string;
      task: number;
      kind: string;
      subject: string;
      message: string;
      opened: number;
      seen: number;
      closed: number | null;
    };
    /** `due` is null once it is delivered or given up; `error` is the last attempt's. */
    deliveries: {
      alert: string;
      webhook: string;
      attempts: number;
      due: number | null;
      error: string | null;
    };
    jobs: Stored<{
      id: string;
      task: string;
      kind: string;
      state: JobState;
      owner: { host: string; pid: number };
      started: number;
      /** The last sign of life. */
      seen: number;
      progress: { step: string; done: number; total?: number } | null;
      error: string | null;
    }>;
  };

export type Database = Kysely<Tables>;

/** One task's part of a database, or of a transaction on it. */
export interface Scope {
  db: Database;
  task: number;
}

const JSON_COLUMNS = new Set(
  'settings monitor former metadata tags design guides provenance trained tuned scores detail body owner progress'.split(
    ' ',
  ),
);

/** Parses JSON columns only: a user's text that looks like JSON stays text. */
export const parseJsonColumns: KyselyPlugin = {
  transformQuery: ({ node }) => node,
  async transformResult({ result }) {
    for (const column of Object.keys(result.rows[0] ?? {}).filter((name) => JSON_COLUMNS.has(name)))
      for (const row of result.rows) row[column] &&= JSON.parse(String(row[column]));
    return result;
  },
};
