import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { describe, expect, it } from 'vitest';
import { createClient } from '../src/http/client.js';
import { DATABASES } from './support/databases.js';
import { fakeLlm } from './support/fakes.js';
import { served, serverOn } from './support/servers.js';
import { scratchFolder, unlabelled } from './support/synthetic.js';
import { clearly, filled, history, month, opened } from './support/workspaces.js';

const [[, inFolder]] = DATABASES;
const path = scratchFolder();
const CLASSIFY = '/v1/tasks/t/classify';
const ONE = { texts: [clearly('positive')] };

/** Classifies from several clients until a request fails or `isOver` is set. */
function pressOn(client) {
  const load = { answers: [], failures: [], isOver: false };
  const press = async (_, lane) => {
    for (let at = 0; !load.isOver && load.failures.length === 0; at++)
      await client.classify({ task: 't', texts: [{ id: `${lane} ${at}`, text: 'A secret review' }] }).then(
        ({ answers }) => load.answers.push(...answers),
        (error) => load.failures.push(error),
      );
  };
  return Object.assign(load, { ended: Promise.all(Array.from({ length: 4 }, press)) });
}

describe.each(DATABASES)('on %s', (_, empty) => {
  it('runs the whole loop through the client, with no failed request through a promotion and a rollback', async () => {
    const location = await empty();
    const { client, stop } = await serverOn(location);
    await client.init({ task: 't', from: history(), encoder: 'none' });
    const rows = month(0, 900, { drifted: true });
    await client.classify({ task: 't', texts: unlabelled(rows) });
    expect(await client.status({ task: 't' })).toMatchObject({ verdict: 'changed', current: { rows: 900 } });
    for (const purpose of ['audit', 'train'])
      await client.import({
        task: 't',
        file: filled((await client.sample({ task: 't', for: purpose, size: 300 })).rows, rows),
      });
    expect(await client.retrain({ task: 't' })).toMatchObject({ version: 2, verdict: 'pass' });

    const load = pressOn(client);
    const version = async () =>
      (await client.classify({ task: 't', ...ONE, record: false })).answers[0].version;
    await client.promote({ task: 't' });
    expect(await version()).toBe(2);
    await (await opened(location)).rollback('t');
    expect(await version()).toBe(1);
    load.isOver = true;
    await load.ended;
    expect(load.failures).toEqual([]);
    const { code, log } = await stop();
    expect([code, log.includes('secret'), JSON.parse(log.split('\n')[0])]).toEqual([
      0,
      false,
      expect.objectContaining({ route: 'POST /v1/tasks', status: 200 }),
    ]);
  });

  it('loses no acknowledged answer when it is killed', async () => {
    const { client, stop, workspace } = await served(empty);
    const load = pressOn(client);
    await expect.poll(() => load.answers.length, { timeout: 30_000 }).toBeGreaterThan(300);
    await Promise.all([stop('SIGKILL'), load.ended]);
    const stored = new Set();
    for (let cursor: string | null | undefined; cursor !== null; ) {
      const page = await workspace.call('answers', { task: 't', limit: 1000, cursor });
      for (const { id } of page.answers) stored.add(id);
      cursor = page.nextCursor;
    }
    expect(load.answers.filter(({ id }) => !stored.has(id))).toEqual([]);
  });

  it('does a write once for each key, even across a restart', async () => {
    const { send, stop, location, workspace } = await served(empty);
    const keyed = (own, body = { name: 'spam' }) =>
      own('POST', '/v1/tasks/t/classes', body, { 'idempotency-key': 'k1' });
    const [first, second] = await Promise.all([keyed(send), keyed(send)]);
    await stop();
    const { send: again } = await serverOn(location);
    expect([first.status, second.body, (await keyed(again)).body]).toEqual([200, first.body, first.body]);
    expect([
      (await keyed(again, { name: 'other' })).status,
      (await workspace.listClasses('t')).classes.length,
    ]).toEqual([409, 4]);
  });
});

it('finishes the requests in hand when it is told to stop', async () => {
  const { client, stop, workspace } = await served(inFolder);
  const llm = await fakeLlm(() => sleep(1000, 'negative'));
  await workspace.call('setLlm', { task: 't', tier: 'cheap', model: 'm', url: llm.url });
  const asking = client.classify({ task: 't', texts: ['zzyzx qwerty'] });
  await expect.poll(() => llm.requests.length, { timeout: 30_000 }).toBe(1);
  expect([(await stop()).code, (await asking).answers[0].answer]).toEqual([0, 'negative']);
});

it('answers while another process holds the write lock', async () => {
  const { client, location } = await served(inFolder);

  const other = new Sqlite(`${location}/workspace.sqlite`).exec('begin immediate');
  expect((await client.classify({ task: 't', ...ONE })).answers[0].answer).toBe('positive');
  other.close();
  expect((await client.answers({ task: 't' })).answers).toHaveLength(1);
});

it('refuses bad requests in one shape', async () => {
  const { send, client } = await served(inFolder);
  const cases = [
    [400, /texts.0.text/, 'POST', CLASSIFY, { texts: [{ text: 5 }] }],
    [400, /not JSON/, 'POST', CLASSIFY, '{"texts": ['],
    [400, /<=1000/, 'POST', CLASSIFY, { texts: new Array(1001).fill('a') }],
    [400, /limit/, 'GET', '/v1/tasks/t/log?limit=many'],
    [404, /Its tasks are "t"/, 'POST', '/v1/tasks/u/classify', ONE],
    [404, /no such route/, 'GET', '/v2/tasks'],
    [405, /takes POST/, 'GET', CLASSIFY],
    [409, /nothing to go back to/, 'POST', '/v1/tasks/t/rollback'],
    [413, /over 2 MB/, 'POST', CLASSIFY, { texts: ['a'.repeat(3e6)] }],
    [413, /over 2 MB/, 'POST', CLASSIFY, { texts: ['a'.repeat(3e6)] }, { 'transfer-encoding': 'chunked' }],
    [413, /nested/, 'POST', CLASSIFY, `{"texts":${'['.repeat(9999)}${']'.repeat(9999)}}`],
    [415, /must be JSON/, 'POST', CLASSIFY, ONE, { 'content-type': 'text/plain' }],
    [422, /future/, 'POST', CLASSIFY, { texts: [{ text: 'a', time: '2999-01-01T00:00:00Z' }] }],
    [403, /name "evil.example"/, 'GET', '/v1/tasks', undefined, { host: 'evil.example' }],
    [403, /Pages from/, 'POST', '/v1/tasks/t/rollback', undefined, { origin: 'http://evil.example' }],
    [401, /needs a token/, 'GET', '/v1/tasks', undefined, { 'x-forwarded-for': '192.0.2.1' }],
  ];
  for (const [status, message, ...request] of cases)
    expect(await send(...request)).toMatchObject({
      status,
      body: { error: { code: expect.any(String), message: expect.stringMatching(message) } },
    });
  await expect(client.status({ task: 'u' })).rejects.toMatchObject({
    name: 'ApiError',
    status: 404,
    code: 'not-found',
  });
  const first = await client.log({ task: 't', limit: 3 });
  expect((await client.log({ task: 't', cursor: first.nextCursor })).events[0].number).toBe(4);
});

it('lets only an admin token name a file or an address, and holds each role to its part', async () => {
  const { client, url, send, workspace, location } = await served(inFolder, '--rate', '1000');
  const llm = await fakeLlm(() => 'positive');
  const reaching = (own) => [
    own.export({ task: 't', out: path('all.jsonl') }),
    own.import({ task: 't', file: path('none.csv') }),
    own.import({ task: 'u', file: [{ stilltrueExport: 1 }] }),
    own.retrain({ task: 't', encoder: path() }),
    own.addModel({ task: 't', source: llm.url }),
    own.setLlm({ task: 't', tier: 'cheap', model: 'm', url: llm.url }),
    own.addWebhook({ url: llm.url }),
    own.addToken({ name: 'mine', role: 'admin' }),
  ];
  const statuses = async (calls) => [
    ...new Set(
      await Promise.all(
        calls.map((call) =>
          call.then(
            () => 200,
            ({ status }) => status,
          ),
        ),
      ),
    ),
  ];
  expect(await statuses(reaching(client))).toEqual([403]);
  await expect(serverOn(location, '--host', '192.0.2.1')).rejects.toThrow(/needs a token/);

  const tokens = {};
  for (const role of ['admin', 'client', 'labeller'])
    tokens[role] = (await workspace.call('addToken', { name: role, role })).token;
  const [admin, shop, labeller] = Object.values(tokens).map((token) => createClient({ url, token }));
  expect(
    await statuses([
      ...reaching(shop),
      shop.rollback({ task: 't' }),
      shop.answers({ task: 't' }),
      labeller.classify({ task: 't', ...ONE }),
      labeller.status({ task: 't' }),
    ]),
  ).toEqual([403]);
  expect(
    await statuses([
      shop.classify({ task: 't', ...ONE }),
      labeller.guidelines({ task: 't' }),
      admin.export({ task: 't', out: path('all.jsonl') }),
    ]),
  ).toEqual([200]);
  expect([await statuses([client.tasks()]), (await send('GET', '/healthz')).status, llm.requests]).toEqual([
    [401],
    200,
    [],
  ]);
  await admin.revokeToken({ name: 'client' });
  expect(await statuses([shop.tasks()])).toEqual([401]);
});

it('holds a caller to the rate', async () => {
  const { send } = await served(inFolder, '--rate', '2');
  const responses = await Promise.all(Array.from({ length: 30 }, () => send('GET', '/v1/tasks')));
  expect(responses.find(({ status }) => status !== 200)).toMatchObject({
    status: 429,
    headers: { 'retry-after': '1' },
  });
});

it("answers TEI's clients, another workspace's among them", async () => {
  const { send, url } = await served(inFolder);
  const top = (list) => list[0].label;
  const predict = (inputs) => send('POST', '/predict', { inputs, truncate: true });
  expect(top((await predict(ONE.texts[0])).body)).toBe('positive');
  expect((await predict([ONE.texts, [clearly('negative')]])).body.map(top)).toEqual(['positive', 'negative']);
  expect(await predict(['a', 'b'])).toMatchObject({
    status: 422,
    body: { error: expect.stringMatching(/pair/), error_type: 'validation' },
  });
  const other = await opened(await inFolder());
  await other.init('u', { from: history(40), model: `${url}/v1/tasks/t/predict`, encoder: 'none' });
  expect((await other.classify('u', ONE.texts)).answers[0].answer).toBe('positive');
  expect((await send('GET', '/metrics')).body).toMatch(
    /stilltrue_answers_total\{task="t",tier="model",outcome="answered"\} \d\d/,
  );
});

it('is a model backend for Label Studio, which keeps an audit blind', async () => {
  const { send, workspace } = await served(inFolder);
  const config = `<View><Text name="review" value="$body"/><Choices name="mood" toName="review"><Choice value="Positive"/><Choice value="Bad" alias="negative"/></Choices></View>`;
  await workspace.import('t', unlabelled(month(0, 50)), { defer: true });
  const [audited] = (await workspace.sample('t', { for: 'audit', size: 20 })).rows;
  expect((await send('GET', '/v1/tasks/t/health')).body).toEqual({ status: 'UP' });
  expect((await send('POST', '/setup', { project: '1.1', schema: config })).body).toEqual({
    model_version: 't version 1',
  });
  const tasks = [ONE.texts[0], clearly('negative'), audited.text, ''].map((body) => ({
    id: 1,
    data: { body },
  }));
  const { results } = (await send('POST', '/v1/tasks/t/predict', { tasks, label_config: config, params: {} }))
    .body;
  const chose = (name) => [
    { from_name: 'mood', to_name: 'review', type: 'choices', value: { choices: [name] } },
  ];
  expect(results.map(({ result }) => result)).toEqual([chose('Positive'), chose('negative'), [], []]);
  expect((await workspace.call('answers', { task: 't' })).answers).toEqual([]);
});
