import { existsSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { DAY, START, WEEK, World } from '../bench/taste/world.js';
import { writeRows } from '../src/formats/write-rows.js';
import { taste } from '../src/index.js';
import { shellIn } from './support/shell.js';
import { scratchFolder } from './support/synthetic.js';

const path = scratchFolder();
const world = new World({ seed: 1, readers: 120, itemsAGenre: 40, joining: 20, rotates: true });
const events = Array.from({ length: 36 }, (_, week) => world.browse(START + week * WEEK)).flat();
const END = START + 36 * WEEK;
const items = world.items.map((item, at) => ({
  ...item,
  hidden: at % 11 === 0,
  maturity: at % 7 === 0 ? 'adult' : 'all',
}));
const itemOf = (id) => items[Number(id.slice(1))];
const files = { events, items };
let slates = [];

beforeAll(async () => {
  ({ slates } = await taste.recommend({ ...files, holdout: 0.2, exclude: ['c1'] }));
});

describe('slates', () => {
  it('hold no hidden, excluded, seen or repeated item, and have a second genre', () => {
    expect(slates).toHaveLength(120);
    for (const { user, items: picks } of slates) {
      const barred = new Set(['c1', ...events.flatMap((event) => (event.user === user ? event.item : []))]);
      expect(
        new Set(picks.map(({ id }) => id).filter((id) => !barred.has(id) && !itemOf(id).hidden)).size,
      ).toBe(10);
      expect(new Set(picks.map(({ id }) => itemOf(id).genres[0])).size).toBeGreaterThan(1);
    }
  });

  it('use every tier and source', () => {
    const tiers = slates.map(({ confidence }) => Number(confidence > 0.4) + Number(confidence > 0.7));
    expect(new Set(tiers).size).toBe(3);
    expect(new Set(slates.flatMap(({ items: picks }) => picks.map(({ source }) => source))).size).toBe(5);
  });

  it('do not depend on the order of rows, on repeats, or on later events', async () => {
    const later = events.slice(0, 200).map((event) => ({ ...event, time: END + DAY }));
    const at = new Date(Math.max(...events.map(({ time }) => time))).toISOString();
    const mixed = {
      events: [...later, ...events.toReversed(), ...events.slice(0, 99)],
      items: items.toReversed(),
    };
    expect((await taste.recommend({ ...mixed, at, holdout: 0.2, exclude: 'c1' })).slates).toEqual(slates);
  });

  it('explore only listed neighbours, and never raise the maturity', async () => {
    const horror = ['c8', 'c16', 'c24'].map((item) => ({ item, type: 'buy', time: END - 9 * DAY }));
    const users = Array.from({ length: 30 }, (_, at) => `new${at}`);
    const more = users.flatMap((user) => horror.map((event) => ({ ...event, user })));
    const picksWith = async (adjacent) =>
      (
        await taste.recommend({ items, events: [...events, ...more], users, holdout: 0.3, adjacent })
      ).slates.flatMap((own) => own.items);
    const explored = (picks) => [
      ...new Set(picks.flatMap(({ id, source }) => (source === 'exploration' ? itemOf(id).genres : []))),
    ];
    const free = await picksWith(undefined);
    expect(free.filter(({ id, source }) => source !== 'personal' && itemOf(id).maturity === 'adult')).toEqual(
      [],
    );
    const [neighbour] = explored(free);
    expect(explored(await picksWith(`${neighbour}:horror`))).toEqual([neighbour]);
    expect(explored(await picksWith('Drama:Comedy'))).toEqual([]);
  });

  it('give a first-time user a quiz, and then what is popular in their answer', async () => {
    const ask = async (genres?) =>
      (await taste.recommend({ ...files, user: 'stranger', holdout: 1, genres })).slates[0];
    const first = await ask();
    expect(first).toMatchObject({
      confidence: 0,
      askForFeedback: true,
      quiz: expect.arrayContaining(['Crime']),
    });
    expect(first.items.every(({ source, propensity }) => source === 'popular' && propensity === 1)).toBe(
      true,
    );
    expect((await ask('crime')).items.filter(({ id }) => itemOf(id).genres[0] === 'Crime')).toHaveLength(9);
  });
});

it('offers an item with no events to those whose taste its text fits', async () => {
  const fresh = { id: 'fresh', title: 'Comic 999', text: 'A tale of horror.', genres: ['Horror'] };
  const bought = ['c8', 'c16', 'c24'].map((item, at) => ({
    user: 'u',
    item,
    type: 'buy',
    time: END - at * DAY,
  }));
  const given = {
    events: [...events, ...bought],
    items: [
      ...items,
      fresh,
      { ...fresh, id: 'other', title: 'Other', text: 'A tale of drama.', genres: ['Drama'] },
    ],
  };
  const { items: ranked } = await taste.rerank({ ...given, user: 'u', candidates: 'other,fresh' });
  expect(ranked.map(({ id }) => id)).toEqual(['fresh', 'other']);
  expect(
    (await taste.recommend({ ...given, user: 'u', n: 40, rankerOnly: true })).slates[0].items.map(
      ({ id }) => id,
    ),
  ).toContain('fresh');
  expect(
    (await taste.similar({ ...given, to: 'fresh', n: 5 })).items.map(({ id }) => itemOf(id).genres[0]),
  ).toEqual(new Array(5).fill('Horror'));
});

it('gives an untried item a quarter of the last personal slot', async () => {
  const users = Array.from({ length: 60 }, (_, at) => `fan${at}`);
  const bought = users.flatMap((user) =>
    ['c8', 'c16'].map((item) => ({ user, item, type: 'buy', time: END - 9 * DAY })),
  );
  const tried = new Set(events.map(({ item }) => item));
  const fresh = { id: 'fresh', text: 'A tale of horror.', genres: ['Horror'], year: 1950 };
  const given = {
    events: [...events, ...bought],
    items: [...items.filter(({ id }) => tried.has(id)), fresh],
    users,
    holdout: 0,
  };
  const shown = (await taste.recommend(given)).slates.flatMap((own) =>
    own.items.filter(({ id }) => id === 'fresh'),
  );
  expect(shown.length).toSatisfy((times) => times > 5 && times < 25);
  expect(shown[0]).toMatchObject({ source: 'personal', propensity: 0.25 });
});

it('knows no item and no rating from after --at', async () => {
  const rated = (user, item, day, rating) => ({ user, item, rating, time: START + day * DAY });
  const log = [rated('a', 'x', 0, 5), rated('b', 'y', 1, 4), rated('b', 'z', 30, 10)];
  const asOf = { events: log, user: 'a', at: '2025-01-20' };
  expect((await taste.recommend(asOf)).slates[0].items.map(({ id }) => id)).toEqual(['y']);
  expect((await taste.profile(asOf)).long.items).toMatchObject([{ id: 'x' }]);
});

it('keeps what people buy again, unless told not to', async () => {
  const orders = Array.from({ length: 40 }, (_, user) => [
    { customer: `u${user}`, sku: `book${user % 8}`, date: START, quantity: 1 },
    ...[1, 2, 3].map((week) => ({
      customer: `u${user}`,
      sku: 'coffee',
      date: START + week * WEEK,
      quantity: 1,
    })),
  ]).flat();
  const offered = async (excludeSeen) =>
    (
      await taste.recommend({ events: orders, user: 'u0', at: '2025-02-03', excludeSeen })
    ).slates[0].items.map(({ id }) => id);
  expect(await offered(false)).toSatisfy((ids) => ids[0] === 'coffee' && !ids.includes('book0'));
  expect(await offered(true)).not.toContain('coffee');
});

it('beats its baselines where tastes rotate, even with no genres', async () => {
  const { methods, cuts } = await taste.evaluate({ events });
  expect(cuts.length).toBeGreaterThan(2);
  expect(methods.ranker.ratio.value).toBeGreaterThan(1);
  expect(methods.ease.ndcg.low).toBeGreaterThan(methods.popular.ndcg.value);
  await expect(taste.evaluate({ events: events.slice(0, 300) })).rejects.toThrow(/shorter --window/);
});

it('prints a JSON line a user, reports unknown types, and makes no workspace', async () => {
  await writeRows(path('events.csv'), [...events.slice(0, 300), { ...events[0], type: 'poke' }]);
  await writeRows(
    path('items.xlsx'),
    items.map((item) => ({ ...item, genres: item.genres[0] })),
  );
  await writeRows(path('users.csv'), [{ user: 'r2' }, { user: 'r1' }]);
  const { stdout, stderr } = shellIn(path())(
    'stilltrue taste recommend --events events.csv --items items.xlsx --users users.csv -n 3 --ranker-only --json',
  );
  const lines = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.map(({ user, items: picks }) => [user, picks.length, picks[0].propensity])).toEqual([
    ['r2', 3, 1],
    ['r1', 3, 1],
  ]);
  expect(stderr).toContain('Counted as a click, since the type is unknown: "poke" (1 event)');
  expect(existsSync(path('.stilltrue'))).toBe(false);
});
