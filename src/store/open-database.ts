import { Kysely } from 'kysely';
import { InputError } from '../base/errors.js';
import { printable, reasonOf } from '../base/shown.js';
import { migrate, type Part } from './migrate.js';
import { parseJsonColumns, type Tables } from './schema.js';

export const isUrl = (location: string) => /^[a-z][a-z\d+]+:\/\//i.test(location);

/** Opens a folder with SQLite or a PostgreSQL URL, creating and migrating the tables as needed. */
export async function openDatabase<Own = Tables>(
  location: string,
  { part = 'workspace', onThread }: { part?: Part; onThread?: boolean } = {},
): Promise<Kysely<Own>> {
  const isPostgres = /^postgres(ql)?:\/\//i.test(location);
  if (isUrl(location) && !isPostgres)
    throw new InputError(
      'bad-workspace',
      'The workspace is a URL, but not a PostgreSQL one.',
      'Give a folder, or postgres://….',
    );
  const open = isPostgres
    ? (await import('./postgres.js')).openPostgres
    : (await import('./sqlite.js')).openSqlite;
  let db: Kysely<Own> | undefined;
  try {
    const dialect = open(location, part, onThread);
    db = new Kysely<Own>({ dialect, plugins: [parseJsonColumns] });
    await migrate(db as unknown as Kysely<unknown>, dialect, part);
    return db;
  } catch (cause) {
    await db?.destroy();
    if (cause instanceof InputError) throw cause;
    // A URL may hold a password, so it is never shown.
    throw new InputError(
      'bad-workspace',
      `The workspace ${isPostgres ? 'in PostgreSQL' : printable(location)} can't be opened (${reasonOf(cause)}).`,
      isPostgres
        ? 'Check the URL, and that the server is running.'
        : 'Give a folder that you may write to with --workspace.',
      { cause },
    );
  }
}
