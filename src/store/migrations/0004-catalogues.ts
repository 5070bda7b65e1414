import type { Kysely } from 'kysely';
import { createTables, INT, REAL, TEXT } from './create-tables.js';

export function createCatalogues(db: Kysely<unknown>): Promise<void> {
  return createTables(db, {
    catalogues: {
      key: ['id'],
      unique: ['name'],
      columns: { id: INT, name: TEXT, secret: TEXT, revision: INT, settings: TEXT, detail: TEXT },
    },
    catalogue_items: {
      key: ['catalogue', 'id'],
      indexes: [['catalogue', 'revision']],
      columns: { catalogue: INT, id: TEXT, revision: INT, body: TEXT },
    },
    histories: {
      key: ['catalogue', 'user'],
      columns: { catalogue: INT, user: TEXT, oldest: REAL, body: TEXT },
    },
    catalogue_versions: {
      key: ['catalogue', 'kind', 'version'],
      columns: { catalogue: INT, kind: TEXT, version: INT, detail: TEXT },
    },
    catalogue_log: {
      key: ['catalogue', 'number'],
      columns: { catalogue: INT, number: INT, time: REAL, kind: TEXT, message: TEXT },
    },
    scene_parts: { key: ['catalogue', 'part'], columns: { catalogue: INT, part: INT, base64: TEXT } },
    blurbs: {
      key: ['catalogue', 'item', 'template'],
      columns: { catalogue: INT, item: TEXT, template: INT, text: TEXT, score: INT },
    },
  });
}
