import { existsSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CATALOGUE as catalogue, openSite, World } from '../bench/taste/world.js';
import { writeRows } from '../src/formats/write-rows.js';
import { DATABASES } from './support/databases.js';
import { MAIN, served } from './support/servers.js';
import { drifted, scratchFolder, steady, unlabelled } from './support/synthetic.js';
import { clearly, month, opened, started } from './support/workspaces.js';

const [[, inFolder]] = DATABASES;
const path = scratchFolder();
const READING = [
  'list_tasks',
  'classify',
  'find_items',
  'summarise_item',
  'record_feedback',
  'status',
  'explain_drift',
];
const TASTE = ['list_catalogues', 'recommend', 'rerank', 'similar_items', 'record_event', 'describe_taste'];

const overStdio = (...words) =>
  new StdioClientTransport({ command: process.execPath, args: [MAIN, 'mcp', ...words], cwd: path() });
const overHttp = (url, token?) =>
  new StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
    requestInit: { headers: token ? { authorization: `Bearer ${token}` } : {} },
  });

/** The official client, which checks every result against its tool's schema. */
async function connected(transport, mode) {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  const call = async (name, given = {}) => {
    const { structuredContent, isError, content } = await client.callTool({ name, arguments: given });
    return isError ? content[0].text : structuredContent;
  };
  return { tools, names: tools.map(({ name }) => name), call };
}

async function useEveryTool({ call }, isAdmin = true) {
  const task = 't';
  expect((await call('list_tasks')).tasks).toMatchObject([{ task, live: 1 }]);
  expect((await call('classify', { task, texts: [clearly('positive'), ''] })).answers).toMatchObject([
    { answer: 'positive' },
    { abstainReason: 'empty' },
  ]);
  const [{ item }] = (await call('find_items', { task })).items;
  expect(await call('summarise_item', { task, item })).toMatchObject({
    item,
    mix: { positive: { basis: 'label-free' } },
  });
  expect(
    (await call('record_feedback', { task, item, opinion: 'disagree' })).disagreement.feedback.disagreed,
  ).toBe(1);
  expect(await call('status', { task })).toMatchObject({ verdict: 'changed', current: { rows: 400 } });
  expect((await call('explain_drift', { task })).drift.terms[0].examples.length > 0).toBe(isAdmin);
  expect(await call('status', { task: 'u' })).toMatch(/Its tasks are "t"/);
}

describe.each(['legacy', 'auto'])('with %s negotiation', (mode) => {
  const traffic = unlabelled(month(0, 400, { drifted: true }));

  it('serves the tools over stdio, and those that change production only when asked', async () => {
    const location = await inFolder();
    await (await started(async () => location)).import('t', traffic);
    const client = await connected(overStdio('--workspace', location, '--allow-changes'), mode);
    await useEveryTool(client);
    expect(
      client.tools.filter(({ annotations }) => annotations.destructiveHint).map(({ name }) => name),
    ).toEqual(['promote', 'rollback']);
    expect(await client.call('rollback', { task: 't' })).toMatch(/nothing to go back to/);
  });

  it('serves them over HTTP, with no files, as far as the token allows', async () => {
    const { url, workspace } = await served(inFolder, '--allow-changes');
    await workspace.import('t', traffic);
    expect((await connected(overHttp(url), mode)).names).toEqual([
      ...READING,
      ...TASTE,
      'promote',
      'rollback',
    ]);
    const client = await connected(
      overHttp(url, (await workspace.call('addToken', { name: 'assistant' })).token),
      mode,
    );
    expect(client.names).toEqual([...READING, ...TASTE]);
    await useEveryTool(client, false);
    await expect(connected(overHttp(url), mode)).rejects.toThrow();
  });
});

it('checks files over stdio, and makes no workspace for that', async () => {
  await Promise.all([
    writeRows(path('old.csv'), steady(400)),
    writeRows(path('new.csv'), unlabelled(drifted(400))),
  ]);
  const { names, call } = await connected(overStdio(), 'auto');
  expect(names).toEqual([...READING, 'check_files', ...TASTE]);
  expect(
    await call('check_files', { old: path('old.csv'), new: path('new.csv'), encoder: 'none' }),
  ).toMatchObject({ verdict: 'changed' });
  expect(await call('check_files', { old: '-', new: path('none.csv'), encoder: 'none' })).toMatch(
    /standard input|none\.csv/,
  );
  expect(await call('list_tasks')).toMatch(/no workspace at/);
  expect(existsSync(path('.stilltrue'))).toBe(false);
});

it('recommends, reranks, records and describes a taste', async () => {
  const location = await inFolder();
  const world = new World({ seed: 1, readers: 20, itemsAGenre: 10, joining: 1, rotates: false });
  await openSite({ world, workspace: await opened(location), clock: { now: 0 } }, 3);
  const { call } = await connected(overStdio('--workspace', location), 'auto');
  expect((await call('list_catalogues')).catalogues).toMatchObject([{ name: catalogue }]);
  const user = 'visitor';
  const { items, quiz, slate } = await call('recommend', { catalogue, user, n: 3 });
  expect(quiz).toHaveLength(8);
  expect(await call('record_event', { catalogue, user, type: 'impression', slate })).toMatchObject({
    recorded: 3,
  });
  await call('record_event', { catalogue, user, type: 'like', item: items[0].id });
  expect((await call('describe_taste', { catalogue, user })).long.items).toMatchObject([{ id: items[0].id }]);
  expect(await call('rerank', { catalogue, user, candidates: items.map(({ id }) => id) })).toMatchObject({
    dropped: [{ id: items[0].id, why: 'seen' }],
  });
  expect((await call('similar_items', { catalogue, to: ['c0'], n: 2 })).items).toHaveLength(2);
  expect(await call('recommend', { catalogue: 'other', user })).toMatch(/no catalogue "other"/);
});
