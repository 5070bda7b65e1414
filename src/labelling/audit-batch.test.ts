import fc from 'fast-check';
import { expect, it } from 'vitest';
import { steady } from '../../test/support/synthetic.js';
import { ClassList } from '../text/class-list.js';
import { verifyBatch, writeBatch } from './audit-batch.js';
import { FirstRows } from './first-rows.js';
import { inRandomOrder, RandomOrder } from './random-order.js';
import { typedLabel } from './typed-labels.js';

const order = inRandomOrder(
  steady(100).map((row, line) => ({ ...row, line, metadata: {} })),
  1,
);
const traffic = { name: 'new.csv', digest: 77, order };
const batch = writeBatch(order.slice(0, 10), { seed: 1, digest: 77 }).map(({ draw, ...row }, line) => ({
  ...row,
  line,
  metadata: { draw },
}));
const ids = (rows) => rows.map((row) => row?.id);

it('orders texts alike however they arrive', () => {
  const property = fc.property(
    fc.array(fc.string({ unit: 'grapheme-ascii' }).map((text) => ({ text: `x${text.replaceAll(' ', '')}` }))),
    fc.nat(),
    (rows, seed) => {
      expect(inRandomOrder(rows.toReversed(), seed)).toEqual(inRandomOrder(rows, seed));
    },
  );
  fc.assert(property, { seed: 1 });
});

it('keeps the order that batches in the field were drawn in', () => {
  const rows = [...'abcdefgha'].map((text) => ({ text }));
  expect(
    inRandomOrder(rows, 1)
      .map(({ text }) => text)
      .join(''),
  ).toBe('daehacbgf');
});

it('draws repeats in proportion, and not as one', () => {
  const rows = Array.from({ length: 2000 }, (_, at) => ({ text: at % 2 ? 'thanks' : `text ${at}` }));
  const repeats = inRandomOrder(rows, 1)
    .slice(0, 400)
    .filter(({ text }) => text === 'thanks').length;
  expect(Math.abs(repeats - 200)).toBeLessThan(30);
});

it('keeps the first rows of the order when there are too many to hold', () => {
  const rows = Array.from({ length: 70_000 }, (_, at) => ({
    id: '',
    line: at,
    text: `text ${at}`,
    metadata: {},
  }));
  const [first, places] = [new FirstRows(), new RandomOrder(3)];
  for (const row of rows) first.add(places.place(row.text), row);
  expect(first.rows().map(({ line }) => line)).toEqual(
    inRandomOrder(rows, 3)
      .slice(0, 50_000)
      .map(({ line }) => line),
  );
});

it('accepts a batch that was sorted, renumbered or cut', () => {
  const sorted = batch
    .toReversed()
    .slice(1)
    .map((row) => ({ ...row, text: `${row.text.replaceAll("'", '’')} ` }));
  expect(ids(verifyBatch('todo.csv', sorted, traffic))).toEqual([...ids(order.slice(0, 9)), undefined]);
});

it('accepts a batch that lost its draw column', () => {
  const bare = batch.map((row) => ({ ...row, metadata: {} }));
  expect(ids(verifyBatch('todo.csv', bare, traffic))).toEqual(ids(order.slice(0, 10)));
});

it.each([
  ['another file', batch, 78, /drawn from other texts/],
  ['an added row', [...batch, order[50]], 77, /not drawn/],
  ['a swapped text', batch.with(2, { ...batch[2], text: order[50].text }), 77, /not drawn, in row 2/],
  ['a repeated row', [...batch, batch[0]], 77, /same text in rows/],
  ['rows picked by hand', order.slice(60, 70), 77, /--drawn random/],
])('refuses %s', (_, rows, digest, message) => {
  expect(() => verifyBatch('todo.csv', rows, { ...traffic, digest })).toThrow(message);
});

it('tells skips, slips and new classes apart', () => {
  const typed = (label) =>
    typedLabel({ ...order[0], label }, ClassList.of(['positive', 'negative']), 'todo.csv');
  expect(['Positive', 'skip', 'spam', 'other'].map(typed)).toEqual(['Positive', undefined, 'spam', 'other']);
  expect(() => typed('postive')).toThrow(/close to "positive"/);
  expect(() => typed('neg')).toThrow(/close to "negative"/);
});
