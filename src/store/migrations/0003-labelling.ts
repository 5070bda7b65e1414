import type { Kysely } from 'kysely';
import { createTables, INT, REAL, TEXT } from './create-tables.js';

export async function createLabelling(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable('labels').addColumn('kind', TEXT).execute();
  await db.schema
    .alterTable('members')
    .addColumn('extra', INT, (column) => column.notNull().defaultTo(0))
    .execute();
  await createTables(db, {
    leases: {
      key: ['task', 'number'],
      indexes: [
        ['task', 'text'],
        ['task', 'done', 'until'],
      ],
      columns: {
        task: INT,
        number: INT,
        text: INT,
        batch: 'integer?',
        labeller: 'text?',
        vendor: 'text?',
        until: REAL,
        done: INT,
      },
    },
    labellers: {
      key: ['task', 'id'],
      columns: { task: INT, id: TEXT, vendor: 'text?', expert: INT, paused: INT },
    },
    disputes: { key: ['task', 'text'], columns: { task: INT, text: INT, reason: TEXT } },
    causes: {
      key: ['task', 'text'],
      columns: { task: INT, text: INT, cause: TEXT, source: TEXT, regression: INT },
    },
  });
}
