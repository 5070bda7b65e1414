import fc from 'fast-check';
import { expect, it } from 'vitest';
import { meaningGuard } from './meaning-guard.js';

const WORDS = 'the parcel came on time and I was pleased with how it had been packed for the trip'.split(' ');

it('changes wherever a negation or a number is put, or moved to', () => {
  const place = fc.nat(WORDS.length);
  const word = fc.oneof(
    fc.constantFrom('not', 'never', "didn't", 'dont', 'NO', 'sin', 'não', 'nicht', 'unfairly', 'seven', '😡'),
    fc.nat().map(String),
  );
  const put = (at, own) => meaningGuard(WORDS.toSpliced(at, 0, own).join(' '));
  fc.assert(
    fc.property(place, word, (at, own) => put(at, own) !== meaningGuard(WORDS.join(' '))),
    { seed: 1 },
  );
  fc.assert(
    fc.property(place, place, (at, other) => at === other || put(at, 'not') !== put(other, 'not')),
    { seed: 1 },
  );
  expect(new Set(['5', '-5', '5.0', '50', '$5', '5%'].map((number) => put(3, number))).size).toBe(6);
  expect(put(3, 'really')).toBe(put(9, 'quite'));
});

it('lets nothing be shared in a language whose negations it does not know', () => {
  expect(
    ['Bu kitabı hiç beğenmedim', 'この本は面白くない', 'the book and это не так'].map(meaningGuard),
  ).toEqual([undefined, undefined, undefined]);
});
