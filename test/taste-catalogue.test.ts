import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import {
  CATALOGUE as catalogue,
  DAY,
  liveWeek,
  openSite,
  START,
  slatesFor,
  WEEK,
  World,
} from '../bench/taste/world.js';
import { DATABASES } from './support/databases.js';
import { fake, fakeLlm } from './support/fakes.js';
import { serverOn } from './support/servers.js';
import { opened } from './support/workspaces.js';

const [[, inFolder]] = DATABASES;

async function siteIn(empty, plan = {}, weeks = 10) {
  const [location, clock] = [await empty(), { now: 0 }];
  const workspace = await opened(location, { now: () => clock.now });
  const site = {
    world: new World({ seed: 1, readers: 60, itemsAGenre: 25, joining: 1, rotates: true, ...plan }),
    workspace,
    clock,
  };
  await openSite(site, weeks);
  return { ...site, location, call: (name, input = {}) => workspace.call(name, { catalogue, ...input }) };
}
const idsOf = ({ items }) => items.map(({ id }) => id);

describe.each(DATABASES)('a catalogue on %s', (_, empty) => {
  it('lets an event, an exclusion and a hidden flag affect the very next request', async () => {
    const { call, clock } = await siteIn(empty);
    const ask = async () => idsOf(await call('recommend', { user: 'r1', rankerOnly: true }));
    const [bought, owned, hidden] = await ask();
    clock.now += 1000;
    const event = { user: 'r1', type: 'Purchase', item: bought };
    expect([await call('record', event), await call('record', event)]).toMatchObject([
      { recorded: 1 },
      { recorded: 0, repeats: 1 },
    ]);
    await call('record', { user: 'r1', type: 'exclude', item: owned });
    await call('importCatalogue', { items: [{ id: hidden, hidden: true }] });
    expect(await ask()).toSatisfy((ids) => ![bought, owned, hidden].some((id) => ids.includes(id)));
    expect(
      (
        await call('rerank', { user: 'r1', candidates: [bought, hidden, 'invented', (await ask())[0]] })
      ).dropped.map(({ why }) => why),
    ).toEqual(['seen', 'not-allowed', 'unknown']);
  });

  it('imports all or nothing, and a second time adds nothing', async () => {
    const { call } = await siteIn(empty, {}, 1);
    const good = { user: 'x', item: 'c1', type: 'buy', time: '2025-01-08' };
    await expect(call('importCatalogue', { events: [good, { ...good, time: 'soon' }] })).rejects.toThrow(
      /record 2/,
    );
    expect((await call('importCatalogue', { events: [good] })).events).toMatchObject({ added: 1 });
    expect((await call('importCatalogue', { events: [good] })).events).toMatchObject({
      added: 0,
      repeats: 1,
    });
  });

  it('logs slots, counts them once displayed, and links a complaint to a list of one genre', async () => {
    const { call, clock } = await siteIn(empty);
    const served = await call('recommend', { user: 'r1' });
    const logged = async (more = {}) => (await call('slates', more)).slates;
    expect((await logged())[0].items).toMatchObject(
      served.items.map(({ id, position, propensity }) => ({ id, position, propensity, displayed: false })),
    );
    await call('record', { type: 'impression', slate: served.slate });
    expect((await logged())[0].items.every(({ displayed }) => displayed)).toBe(true);
    await expect(call('record', { user: 'r2', type: 'impression', slate: served.slate })).rejects.toThrow(
      /another user/,
    );
    clock.now += 1000;
    await call('rerank', { user: 'newcomer', candidates: 'c0,c8,c16' });
    await call('record', { user: 'newcomer', type: 'complaint' });
    expect(await logged({ singleGenre: true })).toMatchObject([
      { singleGenre: 'Horror', complaints: [expect.any(String)] },
    ]);
  });

  it('gates, promotes, logs and rolls back a ranker, and waits four weeks on a split', async () => {
    const site = await siteIn(empty, { readers: 130 });
    const { call } = site;
    expect(await call('trainRanker')).toMatchObject({
      version: 2,
      live: 1,
      gate: { verdict: 'insufficient-evidence', slots: 0 },
    });
    expect((await call('promoteRanker')).refused).toMatch(/has not passed/);
    await call('split', { share: 0.5 });
    const arms = async () => (await slatesFor(site, { dryRun: true })).map(({ version }) => version);
    expect(new Set(await arms())).toEqual(new Set([1, 2]));
    expect(await arms()).toEqual(await arms());
    await liveWeek(site);
    expect((await call('gateRanker')).summary).toMatch(/no verdict before 28/);
    site.clock.now += 21 * DAY;
    expect(await call('gateRanker')).toMatchObject({
      basis: 'split',
      slots: 1300,
      change: { value: expect.any(Number) },
    });
    await call('split', { stop: true });
    await call('changeCatalogueSettings', { tolerance: 0.7, holdout: 0.8 });
    await call('refreshCatalogue');
    for (let week = 0; week < 2; week++) await liveWeek(site);
    expect(await call('gateRanker')).toMatchObject({ basis: 'replay', verdict: 'pass' });
    expect(await call('promoteRanker')).toMatchObject({ live: 2, replaced: 1 });
    expect(new Set(await arms())).toEqual(new Set([2]));
    expect(await call('rollbackRanker')).toMatchObject({ live: 1, replaced: 2 });
    expect((await call('catalogueLog')).entries.slice(0, 3).map(({ kind }) => kind)).toEqual([
      'rolled-back',
      'promoted',
      'gated',
    ]);
  });

  it('erases a user at once, and refits without them in the routine', async () => {
    const { call, workspace, world } = await siteIn(empty);
    await call('recommend', { user: 'r1', displayed: true });
    expect(await call('eraseUser', { user: 'r1' })).toMatchObject({ users: 1, slates: 1 });
    expect(await call('profile', { user: 'r1' })).toMatchObject({ responses: 0, confidence: 0 });
    expect((await call('slates')).slates).toEqual([]);
    await workspace.call('routine');
    expect((await call('catalogueLog')).entries.map(({ kind }) => kind)).toContain('refitted');

    const twin = new World(world.plan);
    const events = Array.from({ length: 10 }, (_, week) => twin.browse(START + week * WEEK)).flat();
    await call('importCatalogue', {
      catalogue: 'never',
      items: twin.items,
      events: events.filter(({ user }) => user !== 'r1'),
    });
    const never = await call('recommend', { catalogue: 'never', user: 'r2', rankerOnly: true });
    expect(await call('recommend', { user: 'r2', rankerOnly: true })).toMatchObject({
      confidence: never.confidence,
      items: never.items,
    });
  });

  it('deletes what is past retention, and keeps tenure', async () => {
    const { call } = await siteIn(empty, {}, 20);
    const before = await call('profile', { user: 'r1' });
    await call('changeCatalogueSettings', { retentionDays: 60 });
    await call('refreshCatalogue');
    const after = await call('profile', { user: 'r1' });
    expect(after.responses).toSatisfy((left) => left > 0 && left < before.responses / 1.5);
    expect(after.cohort).toBe('3-12');
  });
});

it("alerts on a cohort's decay under one long average, through a webhook", async () => {
  const site = await siteIn(inFolder, { readers: 200, itemsAGenre: 60, joining: 12 }, 2);
  const hook = await fake(() => ({}));
  await site.workspace.call('addWebhook', { url: hook.url });
  await site.call('changeCatalogueSettings', { schedule: 'off' });
  for (let week = 0; week < 21; week++) await liveWeek(site, { baseline: 'average' });
  const { verdict, alerts, cohorts, weeks } = await site.call('catalogueStatus');
  expect([verdict, alerts[0].kind, alerts[0].cohort]).toEqual(['alert', 'cohort-decay', '3-12']);
  expect(Object.keys(cohorts[0]).filter((name) => cohorts[0][name] === null)).toEqual([
    'satisfaction',
    'diverseAcceptance',
  ]);
  expect(weeks.at(-1).cohorts[2].clickRate).toBeNull();
  await site.workspace.call('routine');
  expect(hook.requests[0].body.data).toMatchObject({ task: catalogue, kind: 'cohort-decay' });
  expect((await site.workspace.call('alerts', { task: catalogue })).alerts).toHaveLength(alerts.length);
  expect((await site.call('replay', { policy: 'popular' })).refused).toMatch(/could never have been shown/);
});

it('gates blurbs by a judge, stamps them on slots, and splits on them alone', async () => {
  const site = await siteIn(inFolder);
  const { call } = site;
  const llm = await fakeLlm(({ blurb, title }) =>
    blurb ? (blurb.includes('dragons') ? '2' : '5') : `${title} has ${llm.boast}.`,
  );
  const set = async (boast, more = {}) => {
    llm.boast = boast;
    return (await call('setBlurbs', { template: `Praise its ${boast}.`, ...more })).templates[0];
  };
  expect((await call('recommend', { user: 'r1' })).items.filter(({ blurb }) => blurb)).toEqual([]);
  expect(await set('style', { model: 'small', url: llm.url })).toMatchObject({
    version: 1,
    verdict: 'pass',
    isLive: true,
  });
  expect(await call('writeBlurbs')).toMatchObject({ written: 160 });
  expect(await set('dragons', { model: 'other' })).toMatchObject({
    verdict: 'fail',
    isLive: false,
    judge: 'small',
  });
  await expect(call('useBlurbs', { version: 2 })).rejects.toThrow(/has not passed/);
  const [{ title, blurb }] = (await call('recommend', { user: 'r1' })).items;
  expect(blurb).toMatchObject({ template: 1, model: 'small', text: `${title} has style.` });

  await set('pace', { candidate: true });
  await call('split', { vary: 'blurbs', share: 0.5 });
  await call('writeBlurbs');
  const slates = await slatesFor(site, { dryRun: true });
  expect(new Set(slates.map(({ version, items }) => `${version} ${items[0].blurb.template}`))).toEqual(
    new Set(['1 1', '1 3']),
  );
  await call('useBlurbs', { version: 0 });
  expect((await call('slates')).slates.flatMap(({ items }) => items[0].blurb ?? [])).toEqual([blurb]);
  expect(llm.requests.some(({ raw }) => /"r\d+/.test(raw))).toBe(false);
});

it('serves a client over HTTP, and erases the responses that it kept', async () => {
  const { location, workspace } = await siteIn(inFolder);
  const [{ token }, admin] = await Promise.all(
    ['client', 'admin'].map((role) => workspace.call('addToken', { name: role, role })),
  );
  const { send } = await serverOn(location);
  const as =
    (own) =>
    (method, path, body?, headers = {}) =>
      send(method, `/v1/catalogues/${catalogue}${path}`, body, {
        authorization: `Bearer ${own}`,
        ...headers,
      });
  const [client, keyed] = [as(token), { 'idempotency-key': 'k' }];
  const { body } = await client('POST', '/recommend', { user: 'r1', n: 4 }, keyed);
  expect(
    (await client('POST', '/events', { type: 'click', slate: body.slate, item: body.items[0].id })).body,
  ).toMatchObject({ recorded: 1 });
  expect((await client('GET', '/users/r1')).body.short.items[0].id).toBe(body.items[0].id);
  expect((await client('POST', '/similar', { to: ['c0', 'c8'], n: 2 })).body.items).toHaveLength(2);
  expect((await client('POST', '/recommend', { user: 'r1', events: '/a/b' })).status).toBe(400);
  expect((await as(admin.token)('GET', '/slates?singleGenre=false')).body.slates).toHaveLength(1);
  expect((await client('DELETE', '/users/r1')).status).toBe(403);
  expect((await as(admin.token)('DELETE', '/users/r1')).body).toMatchObject({ users: 1 });
  expect((await client('POST', '/recommend', { user: 'r1', n: 4 }, keyed)).body).toMatchObject({
    confidence: 0,
  });
});

it('opens a catalogue of format version 4, with its events, slates, settings and ranker', async () => {
  const folder = await inFolder();
  mkdirSync(folder);
  for (const [part, version] of [
    ['workspace', 4],
    ['serving', 2],
  ])
    writeFileSync(
      `${folder}/${part}.sqlite`,
      gunzipSync(readFileSync(`test/fixtures/synthetic-${part}-v${version}.sqlite.gz`)),
    );
  const workspace = await opened(folder, { now: () => START + 14 * WEEK });
  const call = (name, input = {}) => workspace.call(name, { catalogue, ...input });
  expect(await call('profile', { user: 'r1' })).toMatchObject({ responses: 9 });
  expect((await call('slates')).slates).toMatchObject([{ user: 'r1', version: 1 }]);
  expect((await call('catalogueSettings')).settings.weights).toEqual({ share: 0.8 });
  expect(idsOf(await call('recommend', { user: 'r1', n: 3, rankerOnly: true }))).toEqual([
    'c93',
    'c61',
    'c117',
  ]);
});

it('trains in the routine once the log has grown, and re-anchors by a setting', async () => {
  const { call, workspace, world, clock } = await siteIn(inFolder, { rotates: false });
  const weekly = (weeks, genre, first) =>
    Array.from({ length: weeks }, (_, week) => ({
      user: 'turned',
      type: 'buy',
      item: `c${8 * (week % 25) + genre}`,
      time: clock.now - (first - week) * WEEK,
    }));
  await call('importCatalogue', { events: [...weekly(70, 0, 99), ...weekly(29, 4, 29)] });
  const before = await call('profile', { user: 'turned' });
  expect([before.reanchor.proposed, before.long.genres[0].name, before.short.genres[0].name]).toEqual([
    true,
    'Horror',
    'Romance',
  ]);
  await expect(call('reanchor', { user: 'r1' })).rejects.toThrow(/No re-anchoring is proposed/);

  await call('changeCatalogueSettings', { reanchor: 'auto' });
  await call('record', { events: world.browse(clock.now) });
  clock.now += DAY;
  const [{ did }] = (await workspace.call('routine')).tasks;
  expect(did.slice(1)).toEqual(['Made ranker 2: insufficient-evidence.', 'Re-anchored 1 profile.']);
  expect(await call('profile', { user: 'turned' })).toMatchObject({
    reanchor: { proposed: false },
    long: { genres: [{ name: 'Romance', share: 1 }] },
  });
  expect((await workspace.call('routine')).tasks[0].did).not.toContainEqual(expect.stringMatching(/ranker/));
});
