import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { afterAll, describe, expect, test, vi } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import type { RowSource, TextRow } from '../base/text-row.js';
import { openRows } from './open-rows.js';
import type { ReadOptions } from './read-options.js';

const folder = mkdtempSync(join(tmpdir(), 'formats-'));
afterAll(() => rmSync(folder, { recursive: true }));

type Content = string | Uint8Array;

async function rowsOf(source: RowSource) {
  const rows: TextRow[] = [];
  for await (const chunk of source.chunks()) rows.push(...chunk);
  return rows;
}

function open(name: string, content: Content, options: ReadOptions = {}) {
  writeFileSync(join(folder, name), content);
  return openRows(join(folder, name), options, { labels: 'optional' });
}

const read = (name: string, content: Content, options?: ReadOptions) => rowsOf(open(name, content, options));
const pairs = (rows: TextRow[]) => rows.map(({ text, label }) => ({ text, label }));

const RECORDS = [
  { text: 'Café, "très" bien', label: 'good' },
  { text: 'It’s 5 €', label: 'bad' },
];
const CSV = 'text,label\n"Café, ""très"" bien",good\nIt’s 5 €,bad\n';
const LINES = RECORDS.map((record) => `${JSON.stringify(record)}\n`).join('');
const TABLE = [['text', 'label'], ...RECORDS.map(Object.values)];
const WORKBOOK = await writeWorkbook([['A title'], [], ...TABLE]).toBuffer();
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
const windows1252 = (text: string) => Buffer.from(text.replace('’', '\x92').replace('€', '\x80'), 'latin1');
const parquet = (columns: Record<string, unknown[]>) => {
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  return new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 1 }));
};

const SPELLINGS: [string, Content][] = [
  ['clean.csv', CSV],
  ['marked.csv', `\ufeff${CSV.replaceAll('\n', '\r\n')}`],
  ['mixed-ends.csv', CSV.replace('\n', '\r\n')],
  ['mac.csv', CSV.replaceAll('\n', '\r')],
  ['semicolons.csv', 'sep=;\nText ;Label;\n"Café, ""très"" bien";good;\n;;\nIt’s 5 €; bad ;'],
  ['spaced.csv', 'label, text\ngood, "Café, ""très"" bien"\nbad, It’s 5 €\n'],
  ['titled.csv', `Comment\nExported,today\n\n${CSV}`],
  ['windows.csv', windows1252(CSV)],
  ['big-endian.csv', utf16(CSV).swap16()],
  ['unicode.txt', utf16(TABLE.map((row) => row.join('\t')).join('\r\n'))],
  ['lines.jsonl', LINES],
  ['lines.json', LINES],
  ['array.jsonl', JSON.stringify(RECORDS, null, 2)],
  ['wrapped.json', JSON.stringify({ comment: 'x', classes: ['good'], train: RECORDS, total: 2 })],
  ['jq.json', RECORDS.map((record) => JSON.stringify(record, null, 2)).join('\n')],
  ['fast.txt', RECORDS.map(({ text, label }) => `__label__${label} ${text}\n`).join('')],
  ['book.xlsx', WORKBOOK],
  ['table.parquet', parquet({ text: RECORDS.map((r) => r.text), label: RECORDS.map((r) => r.label) })],
];

describe.each(SPELLINGS)('%s', (name, content) => {
  test('gives the same rows, gzipped too', async () => {
    expect(pairs(await read(name, content))).toEqual(RECORDS);
    expect(pairs(await read(`${name}.gz`, gzipSync(content)))).toEqual(RECORDS);
  });

  test('can be read twice from standard input', async () => {
    const piped = Readable.from([Buffer.from(content)]) as typeof process.stdin;
    const stdin = vi.spyOn(process, 'stdin', 'get').mockReturnValue(piped);
    const source = openRows('-', {}, { labels: 'required' });
    const readings = [await rowsOf(source), await rowsOf(source)];
    stdin.mockRestore();
    expect(readings.map(pairs)).toEqual([RECORDS, RECORDS]);
  });
});

test.skipIf(process.platform === 'win32')('a named pipe can be read twice', async () => {
  const path = join(folder, 'pipe');
  execFileSync('mkfifo', [path]);
  const source = openRows(path, {}, { labels: 'required' });
  const [first] = await Promise.all([rowsOf(source), writeFile(path, CSV)]);
  expect([pairs(first), await rowsOf(source)]).toEqual([RECORDS, first]);
});

test('what is left out is noted, and an empty text is kept', async () => {
  const source = open('a.csv', 'Reviews 2024\n\nid,text\n1,"a\nb"\n,\nid,text\n2,\nTotal,\n');
  expect((await rowsOf(source)).map(({ id, line, text }) => [id, line, text])).toEqual([
    ['1', 4, 'a\nb'],
    ['2', 8, ''],
  ]);
  await rowsOf(source);
  expect(source.notes).toEqual(
    [/Reviews 2024/, /repeats of the header/, /totals/].map((words) => expect.stringMatching(words)),
  );
});

test('plain text is one text a line, commas and all', async () => {
  const texts = ['feedback', 'Well, yes', '"No", she said'];
  expect((await read('a.txt', texts.join('\n'))).map(({ text }) => text)).toEqual(texts);
});

test('quotes in a tab-separated file may be literal', async () => {
  expect((await read('a.tsv', 'text\tlabel\n"Wow" he said\ta\n"So\tb\n')).map(({ text }) => text)).toEqual([
    '"Wow" he said',
    '"So',
  ]);
  expect((await read('a.tsv', 'text\n"a, b"\n', { literalQuotes: true }))[0].text).toBe('"a, b"');
});

test.each([
  ['a.csv', 'id,text\n1234567890123456789,a'],
  ['a.jsonl', '{"id":1234567890123456789,"text":"a","x":NaN}'],
  ['a.json', '[{"id":1234567890123456789,"text":"a"}]'],
  ['a.parquet', parquet({ id: [1234567890123456789n], text: ['a'] })],
])('a 64-bit id survives in %s', async (name, content) => {
  expect((await read(name, content))[0].id).toBe('1234567890123456789');
});

test('a large Parquet row group is read whole and in order', async () => {
  const text = Array.from({ length: 100_003 }, (_, index) => String(index));
  const rows = await read(
    'a.parquet',
    new Uint8Array(parquetWriteBuffer({ columnData: [{ name: 'text', data: text }], rowGroupSize: 1e6 })),
  );
  expect(rows.map((row) => row.text).join()).toBe(text.join());
});

test('--sheet chooses between sheets and between lists', async () => {
  const book = await writeWorkbook(
    ['old', 'new'].map((sheet) => ({ sheet, data: [['text'], [sheet]] })),
  ).toBuffer();
  const lists = '{"old":[{"text":"old"}],"new":[{"text":"new"}]}';
  for (const [name, content] of [
    ['a.xlsx', book],
    ['a.json', lists],
  ] as const) {
    await expect(read(name, content)).rejects.toThrow('--sheet');
    expect(await read(name, content, { sheet: 'new' })).toMatchObject([{ text: 'new' }]);
  }
});

describe('encodings', () => {
  const filler = `text\n${'the plain words of a line\n'.repeat(20_000)}`;

  test.each(['utf8', 'latin1'] as const)('the first %s accent may come late', async (encoding) => {
    expect((await read('a.csv', Buffer.from(`${filler}naïve\n`, encoding))).at(-1)?.text).toBe('naïve');
  });

  test('characters that straddle blocks stay whole', async () => {
    const rows = await read('a.csv', `text\n${'😀日é\n'.repeat(30_000)}`);
    expect([rows.length, new Set(rows.map(({ text }) => text))]).toEqual([30_000, new Set(['😀日é'])]);
  });

  test('--encoding applies only to files that are not Unicode', async () => {
    for (const bytes of [Buffer.from('text\n\xc4\xe0', 'latin1'), 'text\nДа', utf16('text\nДа')]) {
      expect((await read('a.csv', bytes, { encoding: 'windows-1251' }))[0].text).toBe('Да');
    }
  });

  test('a wrong byte is never replaced', async () => {
    const mixed = Buffer.concat([Buffer.from(`${filler.replace('the', 'thé')}`), Buffer.from([0xe9, 0x0a])]);
    await expect(read('a.csv', mixed)).rejects.toThrow('not valid utf-8');
  });
});

function workbookWith(edit: (sheet: string) => string) {
  const parts = unzipSync(WORKBOOK);
  const path = 'xl/worksheets/sheet1.xml';
  return zipSync({ ...parts, [path]: strToU8(edit(Buffer.from(parts[path]).toString())) });
}

function hugeWorkbook() {
  const zip = Buffer.from(workbookWith(() => randomBytes(700_000).toString('base64')));
  // The unpacked size, in the archive's directory, lies 22 bytes before the part's name.
  zip.writeUInt32LE(5e8, zip.lastIndexOf('xl/worksheets/sheet1.xml') - 22);
  return zip;
}

test.each<[string, Content, string, string]>([
  ['long-row.csv', 'text,label\na,x\nb, c,\n', 'malformed-file', 'line 3, has 3 fields'],
  ['short-row.csv', 'text,label\n"a\nb",x\nc\n', 'malformed-file', 'line 4, has 1 field'],
  ['quote.csv', 'label,text\nx,a\nx,"b\nx,c\n', 'malformed-file', 'line 3, has a quote'],
  ['twice.csv', 'text,text\na,b\n', 'ambiguous', '"text (2)"'],
  ['headless.csv', 'nice,praise\nhmm,comment\nugh,complaint\n', 'missing-column', 'header row'],
  ['broken.jsonl', '{"text":"a"}\n\n{"text":\n', 'malformed-file', 'line 3'],
  ['cut.json', '[{"text":"a"},{"text":"b"}', 'malformed-file', 'the file ends'],
  ['columns.json', '{"text":{"0":"a"}}', 'malformed-file', 'orient="records"'],
  ['two.txt', '__label__a __label__b x\n', 'several-labels', '"a", "b"'],
  ['empty.csv', ' \n', 'malformed-file', 'is empty'],
  ['binary.csv', Uint8Array.from({ length: 999 }, (_, index) => index * 7), 'malformed-file', 'binary'],
  ['old.xls', Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'malformed-file', 'old .xls'],
  ['cut.csv.gz', gzipSync(CSV).subarray(0, 30), 'malformed-file', 'gzip'],
  ['cut.xlsx', WORKBOOK.subarray(0, 300), 'malformed-file', 'xlsx'],
  ['cut.parquet', 'PAR1 and no more', 'malformed-file', 'Parquet'],
  ['deep.jsonl', `{"text":"a","x":${'['.repeat(1e5)}${']'.repeat(1e5)}}`, 'over-limit', 'nesting'],
  ['deep.json', '['.repeat(1e5), 'over-limit', 'nesting'],
  ['wide.csv', `text${',x'.repeat(6000)}\n`, 'over-limit', 'columns'],
  ['wider.csv', `text${',x'.repeat(100_000)}\n`, 'over-limit', 'columns'],
  ['long.txt', 'a'.repeat(1_000_001), 'over-limit', 'characters of text'],
  ['endless.csv.gz', gzipSync(`text\n"${'a'.repeat(2e7)}`), 'over-limit', 'one record'],
  ['endless.json.gz', gzipSync(`["${'a'.repeat(2e7)}`), 'over-limit', 'one record'],
  ['endless.txt.gz', gzipSync('a'.repeat(2e7)), 'over-limit', 'one record'],
  ['bomb.xlsx', hugeWorkbook(), 'over-limit', 'unpacked'],
  ['corner.xlsx', workbookWith((xml) => xml.replace('r="B5"', 'r="XFD999999"')), 'over-limit', 'cells'],
])('%s is refused', async (name, content, code, words) => {
  await expect(read(name, content)).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
});

test.each([
  [folder, 'is a folder'],
  [join(folder, 'absent.csv'), 'There is no file'],
])('a path that is no file is refused', async (path, words) => {
  await expect(rowsOf(openRows(path, {}, { labels: 'optional' }))).rejects.toThrow(words);
});
