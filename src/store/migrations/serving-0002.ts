import type { Kysely } from 'kysely';
import { createTables, INT, REAL, TEXT } from './create-tables.js';

export function createSlates(db: Kysely<unknown>): Promise<void> {
  return createTables(db, {
    live_events: {
      key: ['catalogue', 'user', 'hash'],
      columns: { catalogue: INT, user: TEXT, hash: REAL, time: REAL, body: TEXT },
    },
    slates: {
      key: ['catalogue', 'id'],
      indexes: [
        ['catalogue', 'user', 'time'],
        ['catalogue', 'time', 'id'],
      ],
      columns: { catalogue: INT, id: TEXT, user: TEXT, time: REAL, genre: 'text?', body: TEXT },
    },
  });
}
