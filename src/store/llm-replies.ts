import type { ServingDatabase, ServingTables } from './serving-schema.js';

type Reply = ServingTables['llm_replies'];

const MOST_CANDIDATES = 50;

export function findReply(db: ServingDatabase, key: string, since: number): Promise<Reply | undefined> {
  return db
    .selectFrom('llm_replies')
    .selectAll()
    .where('key', '=', key)
    .where('time', '>', since)
    .executeTakeFirst();
}

/** The replies to texts that share one of the bands. */
export function repliesInBands(
  db: ServingDatabase,
  bands: readonly number[],
  since: number,
): Promise<Reply[]> {
  const keys = db
    .selectFrom('llm_bands')
    .select('key')
    .where('band', 'in', bands)
    .where('time', '>', since)
    .limit(MOST_CANDIDATES);
  return db.selectFrom('llm_replies').selectAll().where('key', 'in', keys).execute();
}

export async function keepReply(db: ServingDatabase, reply: Reply, bands: readonly number[]): Promise<void> {
  const { key, time } = reply;
  await db.transaction().execute(async (transaction) => {
    await transaction
      .insertInto('llm_replies')
      .values(reply)
      .onConflict((on) => on.column('key').doUpdateSet(reply))
      .execute();
    if (bands.length === 0) return;
    await transaction
      .insertInto('llm_bands')
      .values([...new Set(bands)].map((band) => ({ band, key, time })))
      .onConflict((on) => on.columns(['band', 'key']).doUpdateSet({ time }))
      .execute();
  });
}

export async function dropRepliesBefore(db: ServingDatabase, time: number): Promise<void> {
  for (const table of ['llm_bands', 'llm_replies'] as const)
    await db.deleteFrom(table).where('time', '<', time).execute();
}
