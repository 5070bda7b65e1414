import { type Kysely, sql } from 'kysely';
import { createTables, INT, type NewTables, REAL, TEXT } from './create-tables.js';

const TABLES: NewTables = {
  tasks: {
    key: ['id'],
    unique: ['name'],
    columns: {
      id: INT,
      name: TEXT,
      secret: TEXT,
      seed: REAL,
      settings: TEXT,
      encoder: 'text?',
      monitor: 'text?',
      live: 'integer?',
      revision: INT,
      traffic_revision: INT,
    },
  },
  classes: {
    key: ['task', 'number'],
    columns: { task: INT, number: INT, name: TEXT, former: TEXT, merged_into: 'integer?' },
  },
  texts: {
    key: ['task', 'number'],
    unique: ['task', 'id'],
    indexes: [
      ['task', 'origin', 'time', 'rank', 'number'],
      ['task', 'hash'],
      ['task', 'role', 'class'],
    ],
    columns: {
      task: INT,
      number: INT,
      id: TEXT,
      hash: REAL,
      time: REAL,
      rank: REAL,
      origin: TEXT,
      role: 'text?',
      class: 'integer?',
      tags: 'text?',
      language: 'text?',
      item: 'text?',
      rating: 'double precision?',
      text: TEXT,
      metadata: 'text?',
    },
  },
  labels: {
    key: ['task', 'number'],
    indexes: [['task', 'text']],
    columns: {
      task: INT,
      number: INT,
      text: INT,
      class: 'integer?',
      labeller: 'text?',
      vendor: 'text?',
      guideline: 'text?',
      tags: 'text?',
      time: REAL,
      batch: 'integer?',
      revision: INT,
    },
  },
  batches: {
    key: ['task', 'number'],
    columns: {
      task: INT,
      number: INT,
      purpose: TEXT,
      time: REAL,
      since: REAL,
      until: REAL,
      version: INT,
      design: 'text?',
      retired: INT,
    },
  },
  members: {
    key: ['task', 'batch', 'place'],
    indexes: [['task', 'text']],
    columns: {
      task: INT,
      batch: INT,
      place: INT,
      text: INT,
      probability: 'double precision?',
      guides: 'text?',
      reason: 'text?',
      answered: INT,
    },
  },
  models: {
    key: ['task', 'version'],
    columns: {
      task: INT,
      version: INT,
      kind: TEXT,
      time: REAL,
      provenance: TEXT,
      trained: TEXT,
      tuned: TEXT,
    },
  },
  model_parts: {
    key: ['task', 'version', 'part'],
    columns: { task: INT, version: INT, part: INT, base64: TEXT },
  },
  predictions: {
    key: ['task', 'version', 'text'],
    columns: {
      task: INT,
      version: INT,
      text: INT,
      class: INT,
      confidence: 'double precision?',
      scores: 'text?',
    },
  },
  events: {
    key: ['task', 'number'],
    columns: { task: INT, number: INT, time: REAL, kind: TEXT, detail: TEXT },
  },
  imports: { key: ['task', 'digest'], columns: { task: INT, digest: TEXT, revision: INT, time: REAL } },
  snapshots: { key: ['task', 'name'], columns: { task: INT, name: TEXT, basis: TEXT, body: TEXT } },
  jobs: {
    key: ['id'],
    columns: {
      id: TEXT,
      task: TEXT,
      kind: TEXT,
      state: TEXT,
      owner: TEXT,
      started: REAL,
      seen: REAL,
      progress: 'text?',
      error: 'text?',
    },
  },
};

export async function createTasks(db: Kysely<unknown>): Promise<void> {
  await createTables(db, TABLES);
  await db.schema
    .createIndex('jobs_running')
    .on('jobs')
    .column('task')
    .unique()
    .where(sql.ref('state'), '=', 'running')
    .execute();
}
