import { describe, expect, test } from 'vitest';
import type { TextRow } from '../base/text-row.js';
import { openRows } from './open-rows.js';
import type { ReadOptions } from './read-options.js';

async function read(
  records: unknown[],
  options: ReadOptions = {},
  labels: 'required' | 'optional' = 'optional',
) {
  const source = openRows(records, options, { name: 'OLD', labels });
  const rows: TextRow[] = [];
  for await (const chunk of source.chunks()) rows.push(...chunk);
  return { rows, notes: source.notes };
}

const failure = (code: string, words: string) => ({ code, message: expect.stringContaining(words) });

async function column<Key extends keyof TextRow>(key: Key, values: unknown[], options?: ReadOptions) {
  const records = values.map((value) => ({ text: 't', [key]: value }));
  return (await read(records, options)).rows.map((row) => row[key]);
}

describe('columns', () => {
  test('are found by their usual names, and the rest is metadata', async () => {
    const record = { 'Review Text': 'ok', SENTIMENT: ' Good ', created_at: '2005-09', lang: 'es', stars: 4 };
    expect((await read([record])).rows).toEqual([
      {
        id: '1',
        line: 1,
        text: 'ok',
        label: 'Good',
        time: Date.UTC(2005, 8),
        language: 'es',
        metadata: { stars: 4 },
      },
    ]);
  });

  test('an exact name wins, and equal rivals stop', async () => {
    expect((await read([{ body: 'a', text: 'b' }])).rows[0].text).toBe('b');
    await expect(read([{ body: 'a', comment: 'b' }])).rejects.toMatchObject(
      failure('ambiguous', '--text-column'),
    );
  });

  test('a rating is the label only when asked', async () => {
    const rated = [{ text: 'a', stars: '5.0' }];
    await expect(read(rated, {}, 'required')).rejects.toMatchObject(
      failure('missing-column', '--label-column "stars"'),
    );
    expect((await read(rated, { labelColumn: 'stars' }, 'required')).rows[0].label).toBe('5');
  });

  test('one set of options fits an unlabelled file, an audit batch and plain strings', async () => {
    const options = { textColumn: 'body,Comment', labelColumn: 'stars', timeColumn: 'when,none' };
    const unlabelled = await read([{ comment: 'a', date: 'soon' }], options);
    expect(unlabelled.rows).toEqual([{ id: '1', line: 1, text: 'a', metadata: { date: 'soon' } }]);
    expect(unlabelled.notes).toEqual([expect.stringContaining('unlabelled')]);
    const batch = await read([{ id: 'x', text: 'a', label: '-1', draw: 'd' }], options, 'required');
    expect(batch.rows[0]).toMatchObject({ id: 'x', label: '-1', metadata: { draw: 'd' } });
    expect((await read(['a', ''], options)).rows.map(({ text }) => text)).toEqual(['a', '']);
  });

  test.each([{ textColumn: 'txet' }, { labelColumn: 'lable' }, { timeColumn: 'tiem' }])(
    '%j is an error',
    (typo) =>
      expect(read([{ text: 'a', label: 'b' }], typo)).rejects.toMatchObject({ code: 'missing-column' }),
  );

  test.each(['required', 'optional'] as const)('a %s label may first appear late', async (use) => {
    const records = [...Array(5000).fill({ text: 'a' }), { text: 'b', stars: 1 }];
    const { rows, notes } = await read(records, { labelColumn: 'stars' }, use);
    expect([rows.length, rows[5000].label, notes]).toEqual([5001, '1', []]);
  });

  test('values in messages are short and harmless', async () => {
    await expect(column('time', [`\x1b[2J${'x'.repeat(999)}`])).rejects.toThrow(/"\\u001b\[2Jx{56}…"/);
  });
});

describe('labels', () => {
  test.each([
    [
      [0, 1, 2, -1],
      ['0', '1', '2', undefined],
    ],
    [
      ['yes', -1],
      ['yes', undefined],
    ],
    [
      [-1, 0, 1],
      ['-1', '0', '1'],
    ],
    [
      [-1, 0, 2, -2],
      ['-1', '0', '2', '-2'],
    ],
    [
      ['None', 'refund', 'N/A', 'NA', null],
      ['None', 'refund', undefined, undefined, undefined],
    ],
    [
      ['None', 4],
      [undefined, '4'],
    ],
    [
      ['NA', 'EU'],
      ['NA', 'EU'],
    ],
    [
      [['a'], "['b']", '__label__c', []],
      ['a', 'b', 'c', undefined],
    ],
    [
      ['Toys, Games & Hobbies', 'Books', '__proto__'],
      ['Toys, Games & Hobbies', 'Books', '__proto__'],
    ],
  ])('%j are read as %j', async (given, expected) => {
    expect(await column('label', given)).toEqual(expected);
  });

  test('the whole column decides, however late the evidence comes', async () => {
    expect((await column('label', [-1, ...Array(5000).fill(0), 2, -2]))[0]).toBe('-1');
  });

  test('--unlabelled replaces the usual spellings', async () => {
    expect(await column('label', [-1, 0, 1], { unlabelled: '-1' })).toEqual([undefined, '0', '1']);
    expect(await column('label', ['n/a', ''], { unlabelled: 'empty' })).toEqual(['n/a', undefined]);
  });

  test.each([['billing, refund'], ['billing|refund'], [['billing', 'refund']], ['["billing","refund"]']])(
    '%j is two labels',
    async (joined) => {
      const given = [joined, 'Billing'];
      await expect(column('label', given)).rejects.toMatchObject(
        failure('several-labels', '--several-labels'),
      );
      expect((await column('label', given, { severalLabels: 'first' }))[0]).toBe('billing');
      expect((await column('label', given, { severalLabels: 'skip' }))[0]).toBeUndefined();
      expect((await column('label', given, { severalLabels: 'combine' }))[0]).toMatch(/^billing.+refund$/);
    },
  );
});

describe('the order of day and month', () => {
  const early = Array(3000).fill('01/02/2024');

  test('comes from the whole column, or from the option', async () => {
    expect((await column('time', [...early, '13/02/2024']))[0]).toBe(Date.UTC(2024, 1, 1));
    expect((await column('time', [...early, '02/13/2024']))[0]).toBe(Date.UTC(2024, 0, 2));
    expect((await column('time', early, { dateOrder: 'mdy' }))[0]).toBe(Date.UTC(2024, 0, 2));
  });

  test('is never guessed or mixed', async () => {
    await expect(column('time', early)).rejects.toMatchObject(failure('ambiguous', '--date-order'));
    await expect(column('time', ['13/02/2024', '02/13/2024'])).rejects.toMatchObject(
      failure('bad-value', 'record 2'),
    );
  });
});

describe('logged predictions', () => {
  test.each([
    [{ prediction: 'a' }, { prediction: 'a' }],
    [
      { prediction: 'a', confidence: '87%' },
      { prediction: 'a', confidence: 0.87 },
    ],
    [
      { prediction: '5.0', confidence: '0,5' },
      { prediction: '5', confidence: 0.5 },
    ],
    [
      { prediction: '__label__a', confidence: 1.00001 },
      { prediction: 'a', confidence: 1 },
    ],
    [{ scores: '{"b":0.5,"a":0.5}' }, { prediction: 'a', confidence: 0.5, scores: { a: 0.5, b: 0.5 } }],
    [
      { prediction: 'A', p_a: 0.4, p_b: '0.6' },
      { prediction: 'A', confidence: 0.4, scores: { a: 0.4, b: 0.6 } },
    ],
    [{ prediction: '', confidence: '' }, undefined],
    [{ score: 7, p_value: 0.1 }, undefined],
  ])('%j', async (cells, expected) => {
    expect((await read([{ text: 't', ...cells }])).rows[0].logged).toEqual(expected);
  });

  test.each([
    { prediction: 'a', confidence: 87 },
    { scores: [0.1, 0.9] },
    { p_a: 0.9, p_b: 0.9 },
    { p_a: -2, p_b: 1 },
  ])('%j is refused', (cells) =>
    expect(read([{ text: 't', ...cells }])).rejects.toMatchObject({ code: 'bad-value' }),
  );

  test('any name can be a class', async () => {
    const { logged } = (await read([{ text: 't', scores: '{"__proto__":0.75,"constructor":0.25}' }])).rows[0];
    expect(logged?.prediction).toBe('__proto__');
    expect(JSON.stringify(logged?.scores)).toBe('{"__proto__":0.75,"constructor":0.25}');
  });
});
