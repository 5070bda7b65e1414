import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { scratchFolder } from '../../../test/support/synthetic.js';
import { isGuest } from '../../base/taste-event.js';
import { readEvents } from './read-events.js';
import { readItems, readUsers } from './read-items.js';

const path = scratchFolder();
const MAY = Date.UTC(2026, 4, 20);

function saved(input, name = 'file.csv') {
  if (typeof input !== 'string') return input;
  writeFileSync(path(name), input);
  return path(name);
}

async function read(input, options = {}) {
  const events = [];
  const rest = await readEvents(saved(input), { options }, (user, event) => events.push({ user, ...event }));
  return { events, ...rest };
}

describe('events', () => {
  it.each([
    'user,item,time,type\n7,a,2026-05-20,buy\n',
    'Export of May\n\nUser ID;Product_ID;Date;Event Type\r\n7.0; a ;20.05.2026;BUY\r\n',
    `USER_ID,ITEM_ID,TIMESTAMP,EVENT_TYPE\n7,a,${MAY / 1000},buy\n`,
    '{"FeedbackType":"buy","UserId":"7","ItemId":"a","Timestamp":"2026-05-20","Comment":""}\n',
  ])('reads the same event from %j', async (text) => {
    expect((await read(text)).events).toEqual([{ user: '7', item: 'a', time: MAY, type: 'buy' }]);
  });

  it('reads an orders export whose later lines are blank, with its refunds and its guests', async () => {
    const { events, named } =
      await read(`Name,Email,Financial Status,Created at,Lineitem quantity,Lineitem name,Lineitem sku
#1,A@example.com,refunded,2026-05-20,1,Mug,m1
#1,,,,2,Cap,c1
#2,,paid,2026-05-20,1,Mug,m1
#2,,,,1,Cap,c1
#3,,paid,2026-05-20,1,Gift wrap,
`);
    expect(events.map(({ type, item, value }) => `${type} ${item} ${value}`)).toEqual([
      'refund m1 1',
      'refund c1 2',
      'buy m1 1',
      'buy c1 1',
      'buy Gift wrap 1',
    ]);
    const users = events.map(({ user }) => user);
    expect(users.slice(0, 2)).toEqual(['a@example.com', 'a@example.com']);
    expect(users.slice(2).every(isGuest)).toBe(true);
    expect(new Set(users).size).toBe(3);
    expect(named[0]).toEqual({ id: 'm1', title: 'Mug' });
  });

  it('takes a negative quantity as a refund of no order in particular', async () => {
    const { events } = await read(
      'InvoiceNo,StockCode,Quantity,InvoiceDate,CustomerID\nC9,a,-2,2026-05-20,7\n',
    );
    expect(events).toEqual([{ user: '7', item: 'a', time: MAY, type: 'refund', value: -2 }]);
  });

  it("reads Metarank's rankings, interactions and items", async () => {
    const about = { timestamp: `${MAY}`, user: 'u', session: 's' };
    const { events, listed } = await read([
      {
        event: 'item',
        id: 'e0',
        timestamp: MAY,
        item: 'a',
        fields: [
          { name: 'title', value: 'Ash' },
          { name: 'genres', value: ['Noir'] },
        ],
      },
      { event: 'ranking', id: 'e1', ...about, items: [{ id: 'a' }, { id: 'b' }] },
      { event: 'interaction', id: 'e2', ...about, ranking: 'e1', type: 'purchase', item: 'b' },
    ]);
    expect(listed).toEqual([{ id: 'a', title: 'Ash', genres: ['Noir'] }]);
    expect(events).toMatchObject([
      { type: 'impression', item: 'a', position: 1, slate: 'e1', time: MAY },
      { type: 'impression', item: 'b', position: 2 },
      { type: 'purchase', item: 'b', slate: 'e1', user: 'u' },
    ]);
  });

  it("reads Personalize's impressions, from a table and from PutEvents", async () => {
    const table = await read(
      `USER_ID,ITEM_ID,TIMESTAMP,EVENT_TYPE,IMPRESSION\nu,b,${MAY / 1000},click,a|b\n`,
    );
    const put = {
      userId: 'u',
      sessionId: 's',
      eventList: [{ eventType: 'click', itemId: 'b', sentAt: MAY / 1000, impression: ['a', 'b'] }],
    };
    expect(table.events.map(({ type, item, position }) => [type, item, position])).toEqual([
      ['click', 'b', undefined],
      ['impression', 'a', 1],
      ['impression', 'b', 2],
    ]);
    expect((await read([put])).events).toEqual(table.events);
    expect((await read(JSON.stringify(put, null, 2))).events).toEqual(table.events);
  });

  it('reads Open Bandit rows, whose positions may count from 0', async () => {
    const { events } = await read(
      'timestamp,item_id,position,click,propensity_score\n2026-05-20,4,0,0,0.25\n2026-05-20,5,1,1,0.5\n',
    );
    expect(events).toMatchObject([
      { type: 'impression', position: 1, propensity: 0.25 },
      { type: 'click', position: 2 },
    ]);
  });

  it.each([
    ['who,item,time\nu,a,2026-05-20\n', /no column for the user.*--user-column/],
    ['user,item,time\nu,a,\n', /line 2, has no time/],
    ['user,item,time\nu,a,01/02/2026\n', /day or the month first/],
    ['user,item,time,rating\nu,a,2026-05-20,good\n', /rating "good", which is not a number/],
    ['user,item,time,propensity\nu,a,2026-05-20,0\n', /above 0 and at most 1/],
    ['user,item,time\nu,9.78E+12,2026-05-20\n', /a spreadsheet has rounded it/],
  ])('refuses %j', async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

it('reads items as tables and Gorse have them, and a plain list of users', async () => {
  const table = 'movieId,title,genres,Age rating,hidden\n1,"Ash, The (1999)",Noir|Crime,PG-13,no\n';
  expect((await readItems(saved(table), {})).items).toEqual([
    { id: '1', title: 'Ash, The (1999)', genres: ['Noir', 'Crime'], year: 1999, maturity: 13, hidden: false },
  ]);
  const gorse = {
    ItemId: 'a',
    IsHidden: true,
    Categories: ['Noir'],
    Timestamp: '0001-01-01T00:00:00Z',
    Labels: { topics: ['rain'] },
    Comment: 'Ash',
  };
  expect((await readItems([gorse], {})).items).toEqual([
    { id: 'a', hidden: true, genres: ['Noir'], text: 'rain Ash' },
  ]);
  expect([...(await readUsers(saved('USER_ID\n7\nu2\n'), {})).keys()]).toEqual(['7', 'u2']);
});

it("reads a shop's products with their variants, pictures and drafts, by the id that the orders have", async () => {
  const shopify =
    'Handle,Title,Status,Variant SKU\nmug,Mug,active,m1\nmug,,,m2\nmug,,,\npot,Pot,draft,p1\npot,,,p2\n';
  const { items } = await readItems(saved(shopify), {});
  expect(items.map(({ id, title, hidden }) => `${id} ${title} ${hidden}`)).toEqual([
    'm1 Mug false',
    'm2 Mug false',
    'p1 Pot true',
    'p2 Pot true',
  ]);
  const woo = 'ID,SKU,Name,Published,In stock?\n1,m1,Mug,1,0\n';
  expect((await readItems(saved(woo), {}, new Set(['m1']))).items).toEqual([
    { id: 'm1', title: 'Mug', hidden: true },
  ]);
});
