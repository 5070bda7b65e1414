import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { openRows } from '../src/formats/open-rows.js';
import { writeRows } from '../src/formats/write-rows.js';
import { createClient } from '../src/http/client.js';
import { checkLabels } from '../src/index.js';
import { DATABASES } from './support/databases.js';
import { serverOn } from './support/servers.js';
import { scratchFolder, unlabelled } from './support/synthetic.js';
import { DAY, filled, history, month, opened } from './support/workspaces.js';

const [[, inFolder]] = DATABASES;
const path = scratchFolder();
const task = 't';
const traffic = month(0, 600).map((row, at) => ({ ...row, text: `${row.text} (${at})` }));
const anchors = month(3, 40).map((row, at) => ({ ...row, text: `${row.text} [${at}]` }));
const truth = new Map([...traffic, ...anchors].map(({ text, label }) => [text, label]));
const other = (label) => (label === 'positive' ? 'negative' : 'positive');

async function withTraffic(empty, rows = traffic) {
  const clock = { now: Date.UTC(2026, 1, 2) };
  const location = await empty();
  const workspace = await opened(location, { now: () => clock.now });
  await workspace.init(task, { from: history(), encoder: 'none' });
  await workspace.import(task, unlabelled(rows), { defer: true });
  const lease = async (labeller, size = 100) =>
    (await workspace.call('lease', { task, labeller, size })).texts;
  const work = async (labeller, say = (text) => truth.get(text)) => {
    const texts = await lease(labeller);
    for (const { ticket, text } of texts)
      await workspace.call('answer', { task, ticket, labeller, label: say(text) });
    return texts;
  };
  return { workspace, location, clock, lease, work };
}

async function read(file) {
  const rows = [];
  for await (const chunk of openRows(file, {}, { labels: 'optional' }).chunks()) rows.push(...chunk);
  return rows;
}

describe.each(DATABASES)('on %s', (_, empty) => {
  it('lets twenty labellers on two servers lose no answer, and share only the second opinions', async () => {
    const { workspace, location, clock } = await withTraffic(empty);
    clock.now = Date.now();
    await workspace.sample(task, { for: 'audit', size: 200 });
    const tokens = [];
    for (let at = 0; at < 20; at++)
      tokens.push((await workspace.call('addToken', { name: `l${at}`, role: 'labeller' })).token);
    const servers = [await serverOn(location), await serverOn(location)];
    const given = new Map();
    await Promise.all(
      tokens.map(async (token, at) => {
        const client = createClient({ url: servers[at % 2].url, token });
        for (;;) {
          const { texts } = await client.lease({ task, size: 3 });
          if (texts.length === 0) return;
          for (const { ticket, text, ...rest } of texts) {
            expect(rest).toEqual({});
            await client.answer({ task, ticket, label: truth.get(text) });
            given.set(text, [...(given.get(text) ?? []), at]);
          }
        }
      }),
    );
    const shared = [...given.values()].filter((own) => own.length > 1);
    expect([given.size, shared.length]).toEqual([200, 20]);
    expect(shared.every((own) => own.length === 2 && own[0] !== own[1])).toBe(true);
    expect((await workspace.status(task)).audits.at(-1)).toMatchObject({ audited: { labelled: 200 } });
    expect((await workspace.call('agreement', { task })).agreement).toMatchObject({
      texts: 20,
      kappa: { value: 1 },
    });
    await expect(createClient({ url: servers[0].url, token: tokens[0] }).disputes({ task })).rejects.toThrow(
      /Only an expert/,
    );
  });

  it('sends disagreements and skips to an expert, whose ruling stands and can join the guidelines', async () => {
    const { workspace, work } = await withTraffic(empty);
    await workspace.sample(task, { for: 'pilot', size: 60 });
    const [first, second] = (await work('a')).map(({ text }) => text);
    await work('b', (text) =>
      text === first ? 'skip' : text === second || text.length % 2 ? other(truth.get(text)) : truth.get(text),
    );
    const { disputes, total } = await workspace.call('disputes', { task });
    const dispute = disputes.find(({ text }) => text === second);
    expect(dispute).toMatchObject({
      reason: 'disagreement',
      labels: [truth.get(second), other(truth.get(second))],
    });
    expect((await workspace.call('agreement', { task })).agreement).toMatchObject({
      texts: 59,
      tooLow: true,
    });
    await workspace.call('routine', {});
    expect(JSON.stringify(await workspace.call('alerts', { task }))).toMatch(/guidelines need work/);

    await workspace.call('ruling', {
      task,
      id: dispute.id,
      label: 'neutral',
      example: 'It weighs both sides.',
    });
    await workspace.import(
      task,
      ['c', 'd'].map((labeller) => ({ id: dispute.id, text: second, label: 'positive', labeller })),
      { defer: true },
    );
    await workspace.export(task, { out: path(`${_}.csv`) });
    expect((await read(path(`${_}.csv`))).find(({ id }) => id === dispute.id).label).toBe('neutral');
    expect((await workspace.call('disputes', { task })).total).toBe(total - 1);
    expect(JSON.stringify(await workspace.call('guidelines', { task }))).toContain('It weighs both sides.');
  });
});

it('settles split votes by who is reliable, and no blind relabelling moves them', async () => {
  const { workspace } = await withTraffic(inFolder);
  const answers = filled((await workspace.sample(task, { for: 'audit', size: 200 })).rows, traffic);
  const careless = answers.map((row, at) => (at % 2 ? row : { ...row, label: other(row.label) }));
  await workspace.import(task, answers, { labeller: 'a', defer: true });
  await workspace.import(task, answers.slice(0, 100), { labeller: 'b', defer: true });
  expect(await workspace.import(task, careless, { labeller: 'c', defer: true })).toMatchObject({
    corrections: 0,
  });
  const standing = async (name) => {
    await workspace.export(task, { out: path(name) });
    return new Map((await read(path(name))).map(({ id, label }) => [id, label]));
  };
  const before = await standing('before.csv');
  expect(answers.filter(({ id, label }) => before.get(id) === label).length).toBeGreaterThan(190);
  const { rows } = await workspace.sample(task, { for: 'relabel' });
  await workspace.import(
    task,
    rows.map((row) => ({ ...row, label: 'neutral' })),
    { labeller: 'd', defer: true },
  );
  expect(await standing('after.csv')).toEqual(before);
  await expect(workspace.call('setLabeller', { task, name: 'nobody', state: 'paused' })).rejects.toThrow(
    /Nobody called/,
  );
});

it('frees a text when its lease runs out, and flags a batch after five working days', async () => {
  const { workspace, lease, clock } = await withTraffic(inFolder);
  await workspace.settings(task, { overlap: 0 });
  await workspace.sample(task, { for: 'train', size: 10 });
  const held = await lease('a');
  expect([held.length, await lease('b'), await lease('a')]).toEqual([10, [], held]);
  clock.now += DAY;
  expect((await lease('b')).map(({ text }) => text)).toEqual(held.map(({ text }) => text));
  const overdue = async (days) => {
    clock.now = Date.UTC(2026, 1, 2 + days, 1);
    return (await workspace.call('queue', { task })).batches[0].overdue;
  };
  expect([await overdue(6), await overdue(8)]).toEqual([false, true]);
});

it('mixes anchors in unmarked, never changes their labels, and gives a paused labeller nothing', async () => {
  const { workspace, work, lease } = await withTraffic(inFolder);
  await workspace.import(task, anchors, { role: 'anchor', defer: true });
  await workspace.sample(task, { for: 'train', size: 200 });
  const seen = (
    await work('a', (text) => (text.endsWith(']') ? other(truth.get(text)) : truth.get(text)))
  ).filter(({ text }) => text.endsWith(']'));
  expect(seen.length).toBeGreaterThan(0);
  expect((await workspace.call('agreement', { task, labellers: ['a'] })).anchors.labellers).toMatchObject([
    { name: 'a', anchors: seen.length, accuracy: { value: 0 } },
  ]);
  await workspace.export(task, { out: path('anchors.csv') });
  expect(
    (await read(path('anchors.csv')))
      .filter(({ text }) => text.endsWith(']'))
      .every(({ text, label }) => label === truth.get(text)),
  ).toBe(true);
  await workspace.call('setLabeller', { task, name: 'a', state: 'paused' });
  expect(await lease('a')).toEqual([]);
});

it("reports a shift that follows new guidelines as that, and finds a labeller's drift", async () => {
  const { workspace } = await withTraffic(inFolder);
  const known = month(4, 240).map((row, at) => ({ ...row, text: `${row.text} ${at}` }));
  await workspace.import(task, known, { role: 'anchor', defer: true });
  const answer = (rows, guideline, say) =>
    workspace.import(
      task,
      rows.map((row) => ({ ...row, label: say(row.label) })),
      { vendor: 'v', labeller: 'a', guideline, defer: true },
    );
  await answer(known.slice(0, 120), '1', (label) => label);
  expect(await workspace.call('agreement', { task })).toMatchObject({
    shifts: [],
    anchors: { labellers: [{ drift: null }] },
  });
  await answer(known.slice(120), '2', (label) => (label === 'neutral' ? 'negative' : label));
  expect(await workspace.call('agreement', { task })).toMatchObject({
    shifts: [{ evidence: 'anchors', to: { vendor: 'v', guideline: '2' } }],
    anchors: { labellers: [{ drift: { before: 1 } }] },
  });
});

it.each(['csv', 'xlsx'])(
  "keeps a vendor's cells as text in %s, and takes them back unchanged",
  async (extension) => {
    const odd = ['=1+1', '+cmd|x', '-2 stars', '@you', "'quoted", '0012', '1e5', 'two\nlines'].map(
      (text, at) => ({ id: `odd${at}`, text, time: traffic[at].time }),
    );
    const { workspace } = await withTraffic(inFolder, odd);
    await workspace.sample(task, { for: 'audit', size: 8 });
    const out = path(`vendor.${extension}`);
    await workspace.call('leaseFile', { task, vendor: 'v', out });
    if (extension === 'csv') expect(readFileSync(out, 'utf8')).not.toMatch(/,"?[=+@]/);
    const rows = await read(out);
    expect(rows.map(({ text }) => text).sort()).toEqual(odd.map(({ text }) => text).sort());
    await writeRows(
      out,
      rows.map(({ id, text }) => ({ id, text, label: 'neutral' })),
    );
    expect(await workspace.import(task, out, { defer: true })).toMatchObject({ texts: 0 });
    await workspace.export(task, { out: path(`back-${extension}.csv`) });
    expect(
      (await read(path(`back-${extension}.csv`))).filter(
        ({ id, label }) => id.startsWith('odd') && label === 'neutral',
      ),
    ).toHaveLength(8);
  },
);

it.each([
  ['label-studio', 'json'],
  ['argilla', 'json'],
  ['prodigy', 'jsonl'],
])("keeps every labeller's answer through a %s file", async (as, extension) => {
  const { workspace } = await withTraffic(inFolder);
  const { rows } = await workspace.sample(task, { for: 'pilot', size: 40 });
  const answers = filled(rows, traffic);
  await workspace.import(task, answers, { labeller: 'a', defer: true });
  await workspace.import(
    task,
    answers.map((row, at) => (at % 4 ? row : { ...row, label: other(row.label) })),
    { labeller: 'b', defer: true },
  );
  const out = path(`${as}.${extension}`);
  await workspace.export(task, { out, as });
  const expected = { texts: 40, matching: { value: 0.75 } };
  expect((await checkLabels(out, { top: 0 })).agreement).toMatchObject(expected);
  await workspace.init('copy', { from: history(), encoder: 'none' });
  await workspace.import('copy', out, { defer: true });
  expect((await workspace.call('agreement', { task: 'copy' })).agreement).toMatchObject(expected);
});
