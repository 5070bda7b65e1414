import { type Kysely, sql } from 'kysely';
import { createTables, INT, type NewTables, REAL, TEXT } from './create-tables.js';

const TABLES: NewTables = {
  answers: {
    key: ['task', 'text', 'time'],
    indexes: [['task', 'time', 'text']],
    columns: {
      task: INT,
      text: INT,
      time: REAL,
      version: INT,
      tier: TEXT,
      source: 'text?',
      class: 'integer?',
      reason: 'text?',
      confidence: 'double precision?',
      cached: 'text?',
      cost: REAL,
    },
  },
  opinions: {
    key: ['task', 'number'],
    columns: {
      task: INT,
      number: INT,
      kind: TEXT,
      item: TEXT,
      time: REAL,
      version: INT,
      detail: 'text?',
      agrees: 'integer?',
      answered: 'double precision?',
      comment: 'text?',
    },
  },
  connections: { key: ['task', 'name'], columns: { task: INT, name: TEXT, detail: TEXT } },
  tokens: {
    key: ['hash'],
    columns: { hash: TEXT, name: TEXT, role: TEXT, made: REAL, revoked: 'double precision?' },
  },
  webhooks: { key: ['id'], columns: { id: TEXT, url: TEXT, secret: TEXT, made: REAL } },
  alerts: {
    key: ['id'],
    indexes: [['task', 'opened']],
    columns: {
      id: TEXT,
      task: INT,
      kind: TEXT,
      subject: TEXT,
      message: TEXT,
      opened: REAL,
      seen: REAL,
      closed: 'double precision?',
    },
  },
  deliveries: {
    key: ['alert', 'webhook'],
    columns: { alert: TEXT, webhook: TEXT, attempts: INT, due: 'double precision?', error: 'text?' },
  },
};

export async function createAnswers(db: Kysely<unknown>): Promise<void> {
  await createTables(db, TABLES);
  const index = (name: string, table: string, columns: string[]) =>
    db.schema.createIndex(name).on(table).columns(columns);
  await index('alerts_open', 'alerts', ['task', 'kind', 'subject'])
    .unique()
    .where(sql.ref('closed'), 'is', null)
    .execute();
  await index('tokens_in_use', 'tokens', ['name']).unique().where(sql.ref('revoked'), 'is', null).execute();
  await index('texts_by_item', 'texts', ['task', 'item', 'time'])
    .where(sql.ref('item'), 'is not', null)
    .execute();
}
