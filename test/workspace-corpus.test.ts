import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { writeRows } from '../src/formats/write-rows.js';
import { DATABASES } from './support/databases.js';
import { scratchFolder, unlabelled } from './support/synthetic.js';
import { filled, history, labelBatch, month, opened, started } from './support/workspaces.js';

const path = scratchFolder();
const january = month(0, 300);
const LATER = { defer: true };

async function exported(workspace, task = 't') {
  rmSync(path('all.jsonl'), { force: true });
  await workspace.export(task, { out: path('all.jsonl') });
  return readFileSync(path('all.jsonl'), 'utf8');
}
const textIn = (lines, id) =>
  lines
    .trim()
    .split('\n')
    .map(JSON.parse)
    .find((record) => record.id === id);

describe.each(DATABASES)('a corpus on %s', (database, empty) => {
  it('changes nothing when a file comes again, in any order or format, with or without ids', async () => {
    const workspace = await started(empty);
    const bare = ['fine', 'fine', 'dull'];
    expect(await workspace.import('t', unlabelled(january), LATER)).toMatchObject({
      changed: true,
      texts: 300,
    });
    expect(await workspace.import('t', bare, LATER)).toMatchObject({ texts: 3 });
    const before = await exported(workspace);
    await writeRows(path('again.xlsx'), unlabelled(january).toReversed());
    for (const file of [path('again.xlsx'), bare, history(), path('all.jsonl')])
      expect(await workspace.import('t', file, LATER)).toMatchObject({ changed: false });
    expect(await exported(workspace)).toBe(before);
    expect(await workspace.import('t', ['fine'], LATER)).toMatchObject({ texts: 1 });
  });

  it.each([
    [{ id: 'x', text: 'Fine.', label: 'postive' }, /Row 2501 .* close to "positive".*--add-classes/],
    [{ id: 'm-1-0', text: 'Other words.' }, /id "m-1-0" of an earlier text.*--id-column none/],
    [{ id: 'x', text: 'Fine.', time: '2206-01-01' }, /dated 2206-01-01, which is in the future/],
    [{ id: 'x', text: 'Fine.', label: 'neutral', draw: 'batch 9 row 1' }, /batch 9, which has no such row/],
  ])('stores none of a file whose last row is %j', async (bad, message) => {
    const workspace = await started(empty);
    const before = await exported(workspace);
    await expect(workspace.import('t', [...month(0, 2500), bad])).rejects.toThrow(message);
    expect(await exported(workspace)).toBe(before);
  });

  it('leaves no task behind when init fails, and refuses a name in use', async () => {
    const workspace = await opened(await empty());
    await expect(workspace.init('t', { from: history(10), encoder: 'none' })).rejects.toThrow(
      /has 10 labelled texts/,
    );
    expect((await workspace.status()).tasks).toEqual([]);
    await workspace.init('t', { from: history(), encoder: 'none' });
    await expect(workspace.init('t', { from: history() })).rejects.toMatchObject({ code: 'conflict' });
    await expect(workspace.status('u')).rejects.toThrow(/no task "u". Its tasks are "t"/);
  });

  it('joins late labels by id, keeps each with its source, and never stores a name', async () => {
    const workspace = await started(empty);
    await workspace.import('t', unlabelled(january), LATER);
    writeFileSync(
      path('late.csv'),
      'ID;Label;Annotator;Tags;Labelled at\nm0-7;Neutral ;Secret Name;Irony, new vocabulary;21/03/2026\n',
    );
    await workspace.import('t', path('late.csv'), { vendor: 'acme', guideline: 'v2', ...LATER });
    expect(await workspace.import('t', [{ id: 'm0-7', label: 'negative' }], LATER)).toMatchObject({
      corrections: 1,
    });
    expect(await workspace.import('t', path('late.csv'), { vendor: 'acme', guideline: 'v2' })).toMatchObject({
      changed: false,
    });
    const all = await exported(workspace);
    const first = {
      vendor: 'acme',
      guideline: 'v2',
      tags: ['irony', 'new-vocabulary'],
      time: '2026-03-21T00:00:00.000Z',
    };
    expect(textIn(all, 'm0-7')).toMatchObject({
      label: 'negative',
      role: 'train',
      time: january[7].time,
      labels: [{ ...first, labeller: expect.stringMatching(/^[\da-f]{16}$/) }, { labeller: null }],
    });
    expect(all).not.toMatch(/secret name/i);
    await expect(workspace.import('t', [{ id: 'nowhere', label: 'neutral' }])).rejects.toThrow(
      /no stored text has/,
    );
  });

  it('takes a batch back from a spreadsheet that damaged its ids, but not with its texts swapped', async () => {
    const workspace = await started(empty);
    await workspace.import('t', unlabelled(january), LATER);
    const batch = filled((await workspace.sample('t', { for: 'audit', size: 40 })).rows, january);
    const swapped = batch.map((row, at) => ({ ...row, text: batch.at(at - 1).text }));
    await expect(workspace.import('t', swapped)).rejects.toThrow(/does not have the text that was drawn/);
    const damaged = batch.map((row, at) => ({ ...row, id: '1.2E+15', label: at === 0 ? '?' : row.label }));
    expect(await workspace.import('t', damaged.toReversed(), LATER)).toMatchObject({
      texts: 0,
      labels: 39,
      skips: 1,
      batches: [{ answered: 40 }],
    });
  });

  it('keeps a correction when the batch comes back fuller, and names all its typos at once', async () => {
    const workspace = await started(empty);
    await workspace.import('t', unlabelled(january), LATER);
    const { rows } = await workspace.sample('t', { for: 'train', size: 20 });
    await expect(workspace.import('t', rows)).rejects.toThrow(/batch with no labels/);
    const typos = ['postive', 'meh'].map((label, at) => ({ ...rows[at], label }));
    await expect(workspace.import('t', typos)).rejects.toThrow(/"postive" in row 1 and "meh" in row 2/);
    const answers = (count, label) => rows.slice(0, count).map((row) => ({ ...row, label }));
    await workspace.import('t', answers(5, 'neutral'), LATER);
    await workspace.import('t', [{ id: rows[0].id, label: 'negative' }], LATER);
    expect(await workspace.import('t', answers(20, 'neutral'), LATER)).toMatchObject({
      labels: 15,
      corrections: 0,
    });
    expect(await workspace.import('t', answers(1, 'positive'), LATER)).toMatchObject({ corrections: 1 });
  });

  it('scores answers to anchors without changing them, and keeps the role and class in another task', async () => {
    const workspace = await started(empty);
    const anchors = january.slice(0, 2).map((row) => ({ ...row, label: 'neutral' }));
    await workspace.import('t', anchors, { role: 'anchor', ...LATER });
    const answers = anchors.with(0, { ...anchors[0], label: 'positive' });
    for (const labeller of ['a', 'b'])
      expect(await workspace.import('t', answers, { labeller, ...LATER })).toMatchObject({
        corrections: 0,
        notes: [expect.stringMatching(/2 answers to anchors, 1 matched/)],
      });
    await exported(workspace);
    await workspace.export('t', { out: path(`anchors-${database}.csv`) });
    await workspace.init('u', { from: path(`anchors-${database}.csv`), encoder: 'none' });
    await workspace.init('v', { from: history(), encoder: 'none' });
    await workspace.import('v', path('all.jsonl'), LATER);
    for (const task of ['t', 'u', 'v'])
      expect(textIn(await exported(workspace, task), 'm0-0')).toMatchObject({
        role: 'anchor',
        label: 'neutral',
      });
    expect(await workspace.import('t', answers, { role: 'anchor', ...LATER })).toMatchObject({
      corrections: 1,
    });
  });

  it('replaces a mistyped time or a misfiled prediction only when told to', async () => {
    const workspace = await started(empty, { model: 'logged' });
    const right = { id: 'x', text: 'Fine.', time: '2026-01-09', prediction: 'neutral' };
    const { notes } = await workspace.import(
      't',
      [...unlabelled(january), { ...right, time: '2026-09-01', prediction: 'positive' }],
      LATER,
    );
    expect(notes).toEqual([expect.stringMatching(/dated 2026-09-01.*only 1 text/)]);
    expect(await workspace.import('t', [right], LATER)).toMatchObject({
      changed: false,
      notes: [expect.stringMatching(/--correct/)],
    });
    const correct = () => workspace.import('t', [right], { correct: true, ...LATER });
    expect([await correct(), await correct()]).toMatchObject([
      { redated: 1, predictions: 1 },
      { changed: false },
    ]);
    expect((await workspace.status('t')).current.rows).toBe(301);
  });

  it('gives each text one role, and only lets the regression set grow', async () => {
    const workspace = await started(empty);
    await workspace.import('t', unlabelled(january), LATER);
    const audit = await labelBatch(workspace, january, { for: 'audit', size: 60 });
    const as = (role, rows) => workspace.import('t', rows, { role, ...LATER });
    await expect(as('regression', filled(audit.rows, january))).rejects.toThrow(/is in an audit/);
    await expect(as('anchor', [{ id: 'a', text: 'No answer.' }])).rejects.toThrow(/has no label/);
    const hard = [
      { id: 'h', text: 'Oh, great.', label: 'positive', tags: 'irony' },
      ...history().slice(0, 1),
    ];
    expect(await as('regression', hard)).toMatchObject({ texts: 1, moved: 1 });
    await as('anchor', [{ id: 'a', text: 'Simply awful.', label: 'negative' }]);
    await expect(as('train', hard)).rejects.toThrow(/only grows/);
    await workspace.import('t', [{ id: 'h', label: 'negative' }], LATER);
    expect(textIn(await exported(workspace), 'h')).toMatchObject({
      role: 'regression',
      label: 'negative',
      tags: ['irony'],
      labels: { length: 2 },
    });
    expect(await workspace.status('t')).toMatchObject({
      corpus: { train: 399, audit: 60, regression: 2, anchor: 1 },
      current: { rows: 300 },
    });
  });

  it('adds, renames and merges classes, and still reads the old names', async () => {
    const workspace = await started(empty);
    const before = (await workspace.status('t')).reference.accuracy.value;
    await workspace.addClass('t', 'spam');
    const { text } = history().find(({ label }) => label === 'positive');
    await workspace.renameClass('t', 'POSITIVE', 'good');
    await expect(workspace.addClass('t', 'positive')).rejects.toThrow(/already stands for the class "good"/);
    expect((await (await workspace.loadModel('t')).predict(text)).prediction).toBe('good');
    expect((await workspace.status('t')).reference.accuracy.value).toBe(before);
    await workspace.mergeClass('t', 'neutral', 'negative');
    await expect(workspace.mergeClass('t', 'good', 'negative')).rejects.toThrow(/every label in one class/);
    await workspace.import(
      't',
      [...january.slice(0, 50), { id: 's', text: 'Buy pills', label: 'spam' }],
      LATER,
    );
    expect((await workspace.listClasses('t')).classes).toMatchObject([
      { name: 'good', formerly: ['positive'] },
      { name: 'negative', formerly: ['neutral'] },
      { name: 'spam', trainingLabels: 1 },
    ]);
    expect((await workspace.status('t')).reference.accuracy.value).toBeGreaterThan(before);
    const { version } = await workspace.retrain('t');
    expect((await workspace.loadModel('t', version)).classes).toEqual(['good', 'negative', 'spam']);
    expect((await workspace.log('t')).events.map(({ message }) => message)).toContain(
      'Merged the class "neutral" into "negative"',
    );
  });

  it('restores an export whole, on every database, and refuses a damaged one', async () => {
    const workspace = await started(empty, { budget: 500 });
    await workspace.import(
      't',
      [...unlabelled(january), { text: '=1+1\u0000 {"a":1}', time: january[0].time, note: { deep: [1] } }],
      LATER,
    );
    await labelBatch(workspace, january, { for: 'audit', size: 60 });
    await labelBatch(workspace, january, { for: 'train', size: 40 });
    await workspace.renameClass('t', 'neutral', 'so-so');
    await workspace.promote('t', (await workspace.retrain('t')).version, { force: true, reason: 'A trial' });
    const status = await workspace.status('t');
    const [head, ...rest] = (await exported(workspace)).split('\n');
    rmSync(path('t.jsonl.gz'), { force: true });
    await workspace.export('t', { out: path('t.jsonl.gz') });
    for (const [, other] of DATABASES) {
      const copy = await opened(await other());
      writeFileSync(path('cut.jsonl'), [head, ...rest.slice(0, -5)].join('\n'));
      await expect(copy.import('t', path('cut.jsonl'))).rejects.toThrow(/cut short/);
      expect(await copy.import('t', path('t.jsonl.gz'))).toMatchObject({ restored: true, texts: 701 });
      expect((await exported(copy)).split('\n').slice(1)).toEqual(rest);
      const { weeks, labelFree, ...same } = status;
      expect(await copy.status('t')).toMatchObject(same);
      expect(await copy.import('t', path('t.jsonl.gz'))).toMatchObject({ changed: false });
      expect(await copy.rollback('t')).toMatchObject({ live: 1 });
    }
  });

  it('adds the texts and labels of an export, or of a table, to another task', async () => {
    const workspace = await started(empty);
    await workspace.import('t', january, { vendor: 'acme', ...LATER });
    await workspace.init('u', { from: history(), encoder: 'none' });
    const table = path(`${database}.csv`);
    await workspace.export('t', { out: table });
    await expect(workspace.export('t', { out: table })).rejects.toThrow(/would replace/);
    await exported(workspace);
    await workspace.export('t', { out: path('all.jsonl') });
    await expect(workspace.export('u', { out: path('all.jsonl') })).rejects.toThrow(/another export/);
    expect(await workspace.import('u', path('all.jsonl'), LATER)).toMatchObject({
      texts: 300,
      notes: [expect.stringMatching(/new name/)],
    });
    expect(textIn(await exported(workspace, 'u'), 'm0-0').labels).toMatchObject([{ vendor: 'acme' }]);
    expect(await workspace.import('t', table)).toMatchObject({ changed: false });
  });

  it.each([1, 2])('opens an export of format version %d', async (version) => {
    const workspace = await opened(await empty());
    await workspace.import('t', `test/fixtures/synthetic-export-v${version}.jsonl.gz`, LATER);
    await expectFixture(workspace, version);
  });
});

it.each([1, 3, 4])('opens a workspace of format version %d', async (version) => {
  mkdirSync(path(`v${version}`));
  writeFileSync(
    path(`v${version}/workspace.sqlite`),
    gunzipSync(readFileSync(`test/fixtures/synthetic-workspace-v${version}.sqlite.gz`)),
  );
  await expectFixture(await opened(path(`v${version}`)), version);
});

async function expectFixture(workspace, version) {
  expect((await workspace.call('queue', { task: 't' })).disputes).toBe(version > 1 ? 1 : 0);
  expect(await workspace.status('t')).toMatchObject({
    model: { version: 2 },
    corpus: { train: 80, audit: 40 },
    lastAudit: { labelled: 40 },
  });
  expect((await workspace.loadModel('t', 1)).classes).toContain('so-so');
  expect((await workspace.log('t')).events.at(-1).message).toBe('Promoted version 2, forced: A fixture');
}
