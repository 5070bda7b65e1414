import fc from 'fast-check';
import { sql } from 'kysely';
import { describe, expect, it, onTestFinished } from 'vitest';
import { DATABASES } from '../../test/support/databases.js';
import { addBatch, listBatches, membershipsOf, retireBatch, updateMembers } from './batches.js';
import { insertAll, lastNumber, readAll } from './bulk.js';
import { addModel, modelFile } from './models.js';
import { openDatabase } from './open-database.js';
import { TASK_ROWS } from './rows.js';
import { readSnapshot, remembered } from './snapshots.js';
import { createTask, deleteTask, nextRevision, readTask } from './tasks.js';
import { countByItem, countTexts, edgeTime, findTexts, sampleTexts, updateTexts } from './texts.js';

const TASK = {
  secret: 's',
  seed: 2 ** 32,
  settings: {},
  encoder: null,
  monitor: null,
  live: 1,
  revision: 0,
  traffic_revision: 0,
};
const BLANK = {
  origin: 'traffic',
  language: null,
  item: null,
  rating: null,
  metadata: null,
  role: null,
  class: null,
  tags: null,
};

const textAt = (number, own = {}) => ({
  number,
  id: `id${number}`,
  text: `text ${number}`,
  hash: 2 ** 53 - number,
  time: 1.8e12 + number,
  rank: ((number * 37) % 1009) / 1009,
  ...BLANK,
  ...own,
});
const range = (count) => Array.from({ length: count }, (_, at) => at + 1);

async function all(scope, table) {
  const rows = [];
  for await (const some of readAll(scope, table)) rows.push(...some);
  return rows;
}

describe.each(DATABASES)('the store on %s', (_, empty) => {
  async function connect(location) {
    const db = await openDatabase(location);
    onTestFinished(() => db.destroy());
    return db;
  }
  const newTask = async () => createTask(await connect(await empty()), { ...TASK, name: 't' });

  it('has the columns that its row types name', async () => {
    const scope = await newTask();
    for (const table of Object.keys(TASK_ROWS)) expect(await all(scope, table)).toEqual([]);
    expect(await readTask(scope)).toEqual({ ...TASK, name: 't', id: scope.task });
  });

  it('migrates once however many open it, and refuses a newer format', async () => {
    const location = await empty();
    const first = await connect(location);
    await Promise.all([connect(location), connect(location)]);
    expect((await sql`select number from migrations`.execute(first)).rows).toEqual([
      { number: 1 },
      { number: 2 },
      { number: 3 },
      { number: 4 },
    ]);
    await sql`insert into migrations values (5)`.execute(first);
    await expect(openDatabase(location)).rejects.toThrow(/format version 5.*Upgrade/);
  });

  it('gives back any text, number and metadata exactly', async () => {
    const scope = await newTask();
    const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.json(), fc.constant("'; drop table texts; --"));
    const own = fc.record({
      text,
      rating: fc.double({ min: 0.1, max: 100, noNaN: true }),
      metadata: fc.dictionary(fc.string(), fc.string({ unit: 'binary' })),
    });
    const rows = fc.sample(own, { seed: 1, numRuns: 1201 }).map((fields, at) => textAt(at + 1, fields));
    expect(await insertAll(scope, 'texts', rows)).toBe(1201);
    expect(await all(scope, 'texts')).toEqual(rows);
    expect(
      await findTexts(
        scope,
        'hash',
        rows.map(({ hash }) => hash),
      ),
    ).toHaveLength(1201);
  });

  it('samples and counts by time, role and rank, within one task', async () => {
    const scope = await newTask();
    const other = await createTask(scope.db, { ...TASK, name: 'other' });
    const rows = range(1000).map((number) => textAt(number, { item: `item ${number % 2}` }));
    for (const own of [scope, other]) await insertAll(own, 'texts', rows);
    await updateTexts(scope, range(600), { role: 'train', class: 0, tags: ['irony'] });
    const window = { origin: 'traffic', since: 1.8e12 + 500, until: 1.8e12 + 900 };
    const wanted = rows
      .slice(600, 900)
      .filter(({ rank }) => rank >= 0.25)
      .sort((a, b) => a.rank - b.rank);
    expect(await sampleTexts(scope, { ...window, roles: null, leastRank: 0.25 }, 50)).toMatchObject(
      wanted.slice(0, 50),
    );
    expect(await countTexts(scope, window)).toEqual({ texts: 400, last: 900 });
    expect(await countTexts(other, { roles: ['train'], labelled: true })).toEqual({ texts: 0, last: 0 });
    expect([...(await countByItem(scope, window)).values()]).toEqual([200, 200]);
    expect([
      await edgeTime(scope, window, 'min'),
      await edgeTime(scope, { origin: 'history' }, 'max'),
    ]).toEqual([1.8e12 + 501, undefined]);
    await deleteTask(scope);
    expect([await lastNumber(scope, 'texts'), await lastNumber(other, 'texts')]).toEqual([0, 1000]);
  });

  it('retires a batch, but not the texts that another in service holds', async () => {
    const scope = await newTask();
    await insertAll(
      scope,
      'texts',
      range(3).map((number) => textAt(number, { role: 'audit' })),
    );
    for (const texts of [
      [1, 2],
      [2, 3],
    ]) {
      const members = texts.map((text) => ({
        text,
        probability: 0.1,
        guides: [0.5],
        reason: null,
        answered: 0,
      }));
      await addBatch(
        scope,
        { purpose: 'audit', time: 0, since: 0, until: 1, version: 1, design: {} },
        members,
      );
    }
    await updateMembers(
      scope,
      (await membershipsOf(scope, [1, 2])).map((member) => ({ ...member, answered: 1 })),
    );
    await retireBatch(scope, 1);
    expect(await listBatches(scope)).toMatchObject([
      { size: 2, answered: 2, retired: 1 },
      { size: 2, answered: 1, retired: 0 },
    ]);
    expect((await all(scope, 'texts')).map(({ role }) => role)).toEqual(['train', 'audit', 'audit']);
  });

  it('keeps a model file of several parts', async () => {
    const scope = await newTask();
    const file = Buffer.from(new Uint8Array(2_000_001).map((_, at) => at % 251));
    const version = await addModel(
      scope,
      { kind: 'built-in', time: 0, provenance: {}, trained: [], tuned: [] },
      file,
    );
    expect(file.equals(await modelFile(scope, version))).toBe(true);
  });

  it('works a snapshot out again only when its basis changes', async () => {
    const scope = await newTask();
    let runs = 0;
    for (const basis of ['a', 'a', 'b'])
      await remembered(scope, 'status', basis, async () => ({ runs: ++runs }));
    expect(await readSnapshot(scope, 'status')).toEqual({ basis: 'b', body: { runs: 2 } });
  });

  it('lets writers take turns, and undoes a failed one', async () => {
    const { db, task } = await newTask();
    const write = (fails) =>
      db.transaction().execute(async (db) => {
        await nextRevision({ db, task });
        await insertAll({ db, task }, 'texts', [textAt((await lastNumber({ db, task }, 'texts')) + 1)]);
        if (fails) throw new Error('failed');
      });
    await Promise.allSettled(range(9).map((turn) => write(turn % 3 === 0)));
    expect([(await readTask({ db, task })).revision, await lastNumber({ db, task }, 'texts')]).toEqual([
      6, 6,
    ]);
  });
});
