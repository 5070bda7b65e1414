import type { Kysely } from 'kysely';
import { createTables, INT, REAL, TEXT } from './create-tables.js';

export function createServing(db: Kysely<unknown>): Promise<void> {
  return createTables(db, {
    inbox: { key: ['time', 'id'], columns: { time: REAL, id: TEXT, body: TEXT } },
    llm_replies: {
      key: ['key'],
      indexes: [['time']],
      columns: { key: TEXT, task: INT, time: REAL, reply: TEXT, sketch: 'text?' },
    },
    llm_bands: { key: ['band', 'key'], indexes: [['time']], columns: { band: REAL, key: TEXT, time: REAL } },
    days: {
      key: ['task', 'day'],
      columns: { task: INT, day: TEXT, calls: INT, failures: INT, cost: REAL, refusals: INT, summaries: INT },
    },
    responses: {
      key: ['key'],
      indexes: [['time']],
      columns: { key: TEXT, time: REAL, request: TEXT, response: 'text?' },
    },
  });
}
