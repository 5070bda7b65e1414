import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import Papa from 'papaparse';
import { InputError } from '../base/errors.js';
import { printable } from '../base/shown.js';
import { guardFormula } from './formula-guard.js';
import { extensionOf } from './open-records.js';
import { inBlocks, type Records, tabulate, toJson } from './tabulate.js';
import { checkDestination, writeFileSafely } from './write-file.js';

type Writer = (records: Records) => AsyncIterable<string | Uint8Array>;

const WRITERS = new Map<string, Writer>([
  ['csv', (records) => inBlocks(delimited(records, ','))],
  ['tsv', (records) => inBlocks(delimited(records, '\t'))],
  ['jsonl', (records) => inBlocks(jsonLines(records))],
  ['ndjson', (records) => inBlocks(jsonLines(records))],
  ['json', (records) => inBlocks(jsonArray(records))],
  ['xlsx', workbook],
]);

/** Writes records in the format of the path's extension. A pipe or a device gets JSON Lines. */
export async function writeRows(path: string, records: Records): Promise<void> {
  const blocks = (await writerFor(path))(records);
  await writeFileSafely(path, /\.gz$/i.test(path) ? gzipped(blocks) : blocks);
}

async function* gzipped(blocks: AsyncIterable<string | Uint8Array>): AsyncGenerator<Uint8Array> {
  // A failure anywhere in the pipeline reaches us through its last stream.
  yield* pipeline(Readable.from(blocks), createGzip(), () => {});
}

/** Throws what `writeRows` would for a bad extension or folder, and writes nothing. */
export async function checkWritable(path: string): Promise<void> {
  await writerFor(path);
}

async function writerFor(path: string): Promise<Writer> {
  const { isStream } = await checkDestination(path);
  const writer = WRITERS.get(extensionOf(path) || (isStream ? 'jsonl' : ''));
  if (writer) return writer;
  throw new InputError(
    'unwritable-file',
    `The name ${printable(path)} does not say which format to write.`,
    'End it in .csv, .tsv, .jsonl, .json or .xlsx, with or without .gz.',
  );
}

async function* jsonLines(records: Records) {
  for await (const record of records) yield `${toJson(record)}\n`;
}

async function* jsonArray(records: Records) {
  let before = '[';
  for await (const record of records) {
    yield `${before}\n${toJson(record)}`;
    before = ',';
  }
  yield before === '[' ? '[]\n' : '\n]\n';
}

async function* delimited(records: Records, delimiter: string) {
  const line = (cells: string[]) =>
    `${Papa.unparse([cells.map(guardFormula)], { delimiter, quotes: needsQuotes })}\r\n`;
  // Without the mark, Excel reads UTF-8 as the local code page.
  yield '\ufeff';
  for await (const cells of tabulate(records)) yield line(cells.map((cell) => String(cell ?? '')));
}

/** A spreadsheet in another locale splits at these, which would start a cell in the middle of a text. */
function needsQuotes(cell: string): boolean {
  return /[,;\t]/.test(cell);
}

async function* workbook(records: Records) {
  const { workbookBytes } = await import('./write-xlsx.js');
  yield await workbookBytes(tabulate(records));
}
