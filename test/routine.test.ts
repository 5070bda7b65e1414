import { Webhook } from 'standardwebhooks';
import { describe, expect, it } from 'vitest';
import { DATABASES } from './support/databases.js';
import { fake, fakeLlm } from './support/fakes.js';
import { served } from './support/servers.js';
import { unlabelled } from './support/synthetic.js';
import { DAY, filled, history, month, opened } from './support/workspaces.js';

const [[, inFolder]] = DATABASES;

describe.each(DATABASES)('on %s', (_, empty) => {
  it('draws, retrains, gates and promotes by itself, with one signed alert an episode', async () => {
    const workspace = await opened(await empty());
    await workspace.init('t', {
      from: history(),
      encoder: 'none',
      auditSize: 300,
      batchSize: 400,
      spotChecks: 0,
    });
    const hook = await fake(() => ({}));
    const { secret } = await workspace.call('addWebhook', { url: `${hook.url}/alerts?key=1` });
    const run = async () => (await workspace.call('routine')).tasks[0];
    expect(await run()).toEqual({ task: 't', did: [], raised: [], failure: null });

    const rows = month(0, 2000, { drifted: true });
    await workspace.import('t', unlabelled(rows), { defer: true });
    expect(await run()).toMatchObject({
      did: [/audit 1/, /training batch 2/].map((step) => expect.stringMatching(step)),
      raised: ['changed', 'batch', 'batch'],
    });
    expect(await run()).toMatchObject({ did: [], raised: [] });

    for (const batch of [1, 2])
      await workspace.import('t', filled((await workspace.sample('t', { batch })).rows, rows), {
        defer: true,
      });
    expect(await run()).toMatchObject({
      did: ['Made version 2. Its gate: pass.'],
      raised: expect.arrayContaining(['harmed', 'gate']),
    });
    expect((await workspace.listModels('t')).live).toBe(1);
    await workspace.settings('t', { promotion: 'on-pass' });
    expect(await run()).toMatchObject({ did: ['Promoted version 2.'], raised: ['promoted'] });
    await workspace.rollback('t');
    expect((await run()).did).toEqual([]);

    const messages = hook.requests.map(({ raw, headers }) => new Webhook(secret).verify(raw, headers));
    expect(messages).toHaveLength((await workspace.call('alerts', { task: 't' })).alerts.length);
    expect(messages[0]).toMatchObject({
      type: 'alert.changed',
      text: expect.stringMatching(/^t: The texts have changed/),
    });
  });
});

it('tries a failed delivery again, and alerts anew only after an episode has ended', async () => {
  let now = Date.now();
  const workspace = await opened(await inFolder(), { now: () => now });
  await workspace.init('t', {
    from: history(),
    encoder: 'none',
    minConfidence: 1,
    dailyCalls: 0,
    schedule: 'off',
    spotChecks: 0,
  });
  await workspace.call('setLlm', {
    task: 't',
    tier: 'cheap',
    model: 'm',
    url: (await fakeLlm(() => 'positive')).url,
  });
  const hook = await fake(() => 500);
  await workspace.call('addWebhook', { url: hook.url });
  const after = async (ms, isSpent) => {
    now += ms;
    if (isSpent) await workspace.classify('t', ['The art is fine']);
    const { tasks, delivered } = await workspace.call('routine');
    return [tasks[0].raised, delivered];
  };
  expect(await after(0, true)).toEqual([['budget'], 0]);
  expect((await workspace.call('listWebhooks')).webhooks[0].error).toBe('it answered HTTP 500');
  hook.reply = () => ({});
  expect([await after(1000, true), await after(60_000, true), await after(DAY, true)]).toEqual([
    [[], 0],
    [[], 1],
    [[], 0],
  ]);
  expect([await after(2 * DAY, false), await after(DAY, true)]).toEqual([
    [[], 0],
    [['budget'], 1],
  ]);
  expect(new Set(hook.requests.map(({ headers }) => headers['webhook-id'])).size).toBe(2);
});

it('is run by a server, on the texts that it has served', async () => {
  const { client, workspace } = await served(inFolder, '--every', '0.2');
  const hook = await fake(() => ({}));
  await workspace.call('addWebhook', { url: hook.url });
  await client.classify({ task: 't', texts: unlabelled(month(0, 600, { drifted: true })) });
  await expect
    .poll(() => hook.requests.map(({ body }) => body.type), { timeout: 60_000 })
    .toContain('alert.changed');
});
