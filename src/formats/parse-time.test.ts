import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { parseTime } from './parse-time.js';

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['2024-01-31', '2024-01-31T00:00Z'],
  ['2005-09', '2005-09-01T00:00Z'],
  ['2024-07-31 15:04', '2024-07-31T15:04Z'],
  ['2024-07-31T15:04:05.123456', '2024-07-31T15:04:05.123Z'],
  ['2024-07-31T15:04:05-03:30', '2024-07-31T18:34:05Z'],
  ['2024-07-31 15:04:05+02', '2024-07-31T13:04:05Z'],
  ['20240731T150405Z', '2024-07-31T15:04:05Z'],
  ['2024/1/31', '2024-01-31T00:00Z'],
  ['2024年1月31日', '2024-01-31T00:00Z'],
  ['31-Jan-24', '2024-01-31T00:00Z'],
  ['January 2024', '2024-01-01T00:00Z'],
  ['Jan 2nd, 2024 at 12:30 AM', '2024-01-02T00:30Z'],
  ['3 de marzo de 2024', '2024-03-03T00:00Z'],
  ['Mon Apr 06 22:19:45 PDT 2009', '2009-04-07T05:19:45Z'],
  ['Wed Oct 10 20:19:24 +0000 2018', '2018-10-10T20:19:24Z'],
  ['Wed Jan 31 2024 10:00:00 GMT+0100 (Central European Standard Time)', '2024-01-31T09:00Z'],
  [1706659200, '2024-01-31T00:00Z'],
  ['1706659200000', '2024-01-31T00:00Z'],
  [45322.5, '2024-01-31T12:00Z'],
  [20240131, '2024-01-31T00:00Z'],
  [2024, '2024-01-01T00:00Z'],
])('reads %s whatever the time zone of the machine', (value, expected) => {
  vi.stubEnv('TZ', 'America/New_York');
  expect(parseTime(value, undefined)).toBe(Date.parse(expected));
});

test.each([
  '2023-02-29',
  '2024-13-01',
  '14:30',
  'last week',
  'Jan-24',
  '01/02/2024',
  '2024-01-31 25:00',
  7,
  '',
])('does not guess at %j', (value) => expect(parseTime(value, undefined)).toBeNaN());

test('reads back what JavaScript prints', () => {
  const seconds = fc.integer({ min: 2e8, max: 4e9 });
  const readsBack = (second: number) => {
    const date = new Date(second * 1000);
    const local = (locale: string) => date.toLocaleString(locale, { timeZone: 'UTC' });
    for (const spelling of [date.toISOString(), date.toUTCString(), second, local('de'), local('en-GB')]) {
      expect(parseTime(spelling, 'dmy')).toBe(date.getTime());
    }
    expect(parseTime(local('en-US'), 'mdy')).toBe(date.getTime());
  };
  fc.assert(fc.property(seconds, readsBack), { seed: 1 });
});
