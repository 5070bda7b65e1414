import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import type { TextRow } from '../base/text-row.js';
import { openRows } from './open-rows.js';
import { writeFileSafely } from './write-file.js';
import { checkWritable, writeRows } from './write-rows.js';

const folder = mkdtempSync(join(tmpdir(), 'formats-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function roundTrip(extension: string, records: Record<string, unknown>[]) {
  const path = join(folder, `out.${extension}`);
  await writeRows(path, records);
  const rows: TextRow[] = [];
  for await (const chunk of openRows(path, {}, { labels: 'optional' }).chunks()) rows.push(...chunk);
  return rows;
}

describe.each(['csv', 'tsv', 'jsonl', 'json', 'xlsx', 'csv.gz'])('.%s', (extension) => {
  test('gives any text back', async () => {
    const awkward = fc.constantFrom(...'=+-@\'",;|\t\r\n \\<&\x07\ufeff1', '_x000D_', '\r\n');
    const text = fc.string({
      unit: fc.oneof(awkward, awkward, fc.string({ unit: 'grapheme', maxLength: 2 })),
    });
    const survives = async (texts: string[]) => {
      const records = texts.map((text, index) => ({ id: `00${index}`, label: '', draw: 'd', text }));
      const rows = await roundTrip(extension, records);
      expect(rows.map(({ id, text }) => [id, text])).toEqual(records.map(({ id, text }) => [id, text]));
    };
    await fc.assert(fc.asyncProperty(fc.array(text, { minLength: 1 }), survives), { seed: 1, numRuns: 60 });
  });

  test("predict's output is valid input, with out-of-fold predictions where it has them", async () => {
    const seen = { prediction: 'a', confidence: 1, scores: { a: 1, b: 0 } };
    const heldOut = { prediction: 'b', confidence: 0.75, scores: { a: 0.25, b: 0.75 } };
    const rows = await roundTrip(extension, [
      { id: '1', text: 'x', answer: 'a', ...seen, metadata: { stars: 5, date: 'soon' } },
      { id: '2', text: '', answer: null, ...seen, label: -1, time: '2024-01-31T00:00:00.000Z', heldOut },
      { id: '3', text: 'y', answer: 'a', ...seen, label: 1 },
    ]);
    expect(rows).toMatchObject([
      { text: 'x', logged: seen, metadata: { stars: 5, date: 'soon' } },
      { text: '', logged: heldOut, label: '-1', time: Date.UTC(2024, 0, 31) },
      { text: 'y', logged: seen, label: '1' },
    ]);
  });
});

test('a CSV file opens in a spreadsheet as UTF-8, with no formula', async () => {
  await roundTrip('csv', [{ text: '=1+1', label: '-1' }, { text: '@é;=A1' }]);
  expect(readFileSync(join(folder, 'out.csv'), 'utf8')).toBe(
    '\ufefftext,label\r\n\'=1+1,-1\r\n"\'@é;=A1",\r\n',
  );
});

test.each(['a.jsonl', 'a.csv.gz'])(
  'a failure half way through %s leaves the earlier file alone',
  async (name) => {
    const inner = mkdtempSync(join(folder, 'inner-'));
    writeFileSync(join(inner, name), 'earlier');
    function* failing() {
      yield { text: 'a'.repeat(100_000) };
      throw new Error('no more');
    }
    await expect(writeRows(join(inner, name), failing())).rejects.toThrow(/^no more$/);
    expect([readdirSync(inner), readFileSync(join(inner, name), 'utf8')]).toEqual([[name], 'earlier']);
  },
);

test.each(['out.docx', 'out', 'absent/out.csv', '.'])('%s is refused before any work', async (name) => {
  await expect(checkWritable(join(folder, name))).rejects.toMatchObject({ code: 'unwritable-file' });
});

test.skipIf(process.platform === 'win32')('writing keeps a link, and a private file private', async () => {
  const target = join(folder, 'target');
  writeFileSync(target, 'old', { mode: 0o600 });
  symlinkSync(target, join(folder, 'link'));
  await writeFileSafely(join(folder, 'link'), 'new');
  expect([readFileSync(target, 'utf8'), statSync(target).mode & 0o777]).toEqual(['new', 0o600]);
});
