import type { ColumnDataType, Kysely } from 'kysely';

type Columns = Record<string, `${ColumnDataType & string}${'' | '?'}`>;
export type NewTables = Record<
  string,
  { key: string[]; columns: Columns; indexes?: string[][]; unique?: string[] }
>;

// Times and 53-bit hashes are doubles, which both databases return as plain numbers.
export const [INT, REAL, TEXT] = ['integer', 'double precision', 'text'] as const;

/** Released migrations use this, so what it makes of their tables must not change. */
export async function createTables({ schema }: Kysely<unknown>, tables: NewTables): Promise<void> {
  for (const [name, { key, columns, indexes = [], unique }] of Object.entries(tables)) {
    let table = schema.createTable<string>(name).addPrimaryKeyConstraint(`${name}_key`, key as never[]);
    for (const [column, type] of Object.entries(columns)) {
      const dataType = type.replace('?', '') as ColumnDataType;
      table = table.addColumn(column, dataType, (built) => (type.endsWith('?') ? built : built.notNull()));
    }
    if (unique) table = table.addUniqueConstraint(`${name}_unique`, unique as never[]);
    await table.execute();
    for (const index of indexes)
      await schema
        .createIndex(`${name}_by_${index[1] ?? index[0]}`)
        .on(name)
        .columns(index)
        .execute();
  }
}
