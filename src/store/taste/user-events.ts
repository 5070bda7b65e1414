import { sql } from 'kysely';
import type { TasteEvent } from '../../base/taste-event.js';
import { hashString } from '../../stats/hash.js';
import { forAll, inGroups } from '../bulk.js';
import type { CatalogueScope } from './catalogues.js';
import type { PackedEvent } from './schema.js';

// Imported events and live ones are kept apart, so that an import is all or nothing and yet holds up no request.

function packed({ time, type, item, value, position, slate, propensity, order }: TasteEvent): PackedEvent {
  const cells = [time, type, item, value, position, slate, propensity, order];
  return cells.slice(0, cells.findLastIndex((cell) => cell !== undefined) + 1).map((cell) => cell ?? null);
}

function unpacked(cells: PackedEvent): TasteEvent {
  const cell = <Value>(at: number) => (cells[at] ?? undefined) as Value;
  return {
    item: cell(2),
    time: cell(0),
    type: cell(1),
    value: cell(3),
    position: cell(4),
    slate: cell(5),
    propensity: cell(6),
    order: cell(7),
  };
}

export async function readHistories(
  { db, catalogue }: CatalogueScope,
  users: readonly string[],
): Promise<Map<string, TasteEvent[]>> {
  const query = db.selectFrom('histories').select(['user', 'body']).where('catalogue', '=', catalogue);
  return new Map(
    (await forAll(users, (some) => query.where('user', 'in', some))).map(({ user, body }) => [
      user,
      body.map(unpacked),
    ]),
  );
}

/** Each user's events are in time order. One with none is removed. */
export async function writeHistories(
  { db, catalogue }: CatalogueScope,
  histories: readonly [string, TasteEvent[]][],
): Promise<void> {
  const gone = histories.flatMap(([user, events]) => (events.length === 0 ? user : []));
  await forAll(gone, (some) =>
    db.deleteFrom('histories').where('catalogue', '=', catalogue).where('user', 'in', some),
  );
  for (const some of inGroups(histories.filter(([, events]) => events.length > 0)))
    await db
      .insertInto('histories')
      .values(
        some.map(([user, events]) => ({
          catalogue,
          user,
          oldest: events[0].time,
          body: JSON.stringify(events.map(packed)),
        })),
      )
      .onConflict((on) =>
        on
          .columns(['catalogue', 'user'])
          .doUpdateSet(({ ref }) => ({ oldest: ref('excluded.oldest'), body: ref('excluded.body') })),
      )
      .execute();
}

/** Returns how many were new. */
export function addLiveEvents(
  { serving, catalogue }: CatalogueScope,
  events: readonly [string, TasteEvent][],
): Promise<number> {
  const rows = events.map(([user, event]) => {
    const body = JSON.stringify(packed(event));
    return { catalogue, user, hash: hashString(body), time: event.time, body };
  });
  const add = async (on: typeof serving) => {
    const results = await forAll(rows, (some) =>
      on
        .insertInto('live_events')
        .values(some)
        .onConflict((conflict) => conflict.doNothing()),
    );
    return results.reduce(
      (total, { numInsertedOrUpdatedRows }) => total + Number(numInsertedOrUpdatedRows),
      0,
    );
  };
  return serving.isTransaction ? add(serving) : serving.transaction().execute(add);
}

/** Imported and live, in no order. */
export async function readUserEvents(
  scope: CatalogueScope,
  users: readonly string[],
): Promise<Map<string, TasteEvent[]>> {
  const events = await readHistories(scope, users);
  const live = scope.serving
    .selectFrom('live_events')
    .select(['user', 'body'])
    .where('catalogue', '=', scope.catalogue);
  for (const { user, body } of await forAll(users, (some) => live.where('user', 'in', some)))
    if (!events.get(user)?.push(unpacked(body))) events.set(user, [unpacked(body)]);
  return events;
}

export async function eachEvent(
  { db, serving, catalogue }: CatalogueScope,
  visit: (user: string, event: TasteEvent) => void,
): Promise<void> {
  const imported = db
    .selectFrom('histories')
    .select(['user', 'body'])
    .where('catalogue', '=', catalogue)
    .orderBy('user')
    .limit(500);
  for (let rows = await imported.execute(); rows.length > 0; ) {
    for (const { user, body } of rows) for (const cells of body) visit(user, unpacked(cells));
    rows = await imported.where('user', '>', rows[rows.length - 1].user).execute();
  }
  const live = serving
    .selectFrom('live_events')
    .select(['user', 'hash', 'body'])
    .where('catalogue', '=', catalogue)
    .orderBy('user')
    .orderBy('hash')
    .limit(10_000);
  for (let rows = await live.execute(); rows.length > 0; ) {
    for (const { user, body } of rows) visit(user, unpacked(body));
    const { user, hash } = rows[rows.length - 1];
    rows = await live.where(sql<boolean>`("user", hash) > (${user}, ${hash})`).execute();
  }
}

export async function countLiveEvents({ serving, catalogue }: CatalogueScope): Promise<number> {
  const query = serving.selectFrom('live_events').select(({ fn }) => fn.countAll<number>().as('count'));
  return (await query.where('catalogue', '=', catalogue).executeTakeFirstOrThrow()).count;
}

/** The users with an event of either kind before a time. */
export async function usersBefore(
  { db, serving, catalogue }: CatalogueScope,
  time: number,
): Promise<string[]> {
  const imported = await db
    .selectFrom('histories')
    .select('user')
    .where('catalogue', '=', catalogue)
    .where('oldest', '<', time)
    .execute();
  const live = await serving
    .selectFrom('live_events')
    .select('user')
    .distinct()
    .where('catalogue', '=', catalogue)
    .where('time', '<', time)
    .execute();
  return [...new Set([...imported, ...live].map(({ user }) => user))];
}

export async function dropLiveEvents(
  { serving, catalogue }: CatalogueScope,
  users: readonly string[],
  before = Number.MAX_SAFE_INTEGER,
): Promise<void> {
  await forAll(users, (some) =>
    serving
      .deleteFrom('live_events')
      .where('catalogue', '=', catalogue)
      .where('user', 'in', some)
      .where('time', '<', before),
  );
}
