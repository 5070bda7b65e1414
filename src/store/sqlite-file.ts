import Sqlite from 'better-sqlite3';

// Long enough to outwait another process's import of a million texts.
const PATIENCE_MS = 180_000;
const CACHED_STATEMENTS = 500;

/** A database file whose commits survive a power cut. */
export function openSqliteFile(path: string): { prepare(text: string): Sqlite.Statement; close(): void } {
  const file = new Sqlite(path, { timeout: PATIENCE_MS });
  for (const pragma of ['journal_mode = wal', 'synchronous = full', 'cache_size = -131072'])
    file.pragma(pragma);

  // Kysely prepares every call anew, and the statements are freed too slowly.
  const statements = new Map<string, Sqlite.Statement>();
  const prepare = (text: string) => {
    if (statements.size >= CACHED_STATEMENTS) statements.clear();
    const statement = statements.get(text) ?? file.prepare(text);
    statements.set(text, statement);
    return statement;
  };
  return { prepare, close: () => file.close() };
}
