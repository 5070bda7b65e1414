import { InputError } from '../base/errors.js';
import { nameKey } from './column-names.js';
import { decodeText, notText } from './decode-text.js';
import { guessTable, type TableGuess } from './dialect.js';
import { endOfValue } from './json-cursor.js';
import { parseJson } from './parse-json.js';
import { readDelimited } from './read-delimited.js';
import { looksLikeRecord, readJson } from './read-json.js';
import { type LineFormat, readLines } from './read-lines.js';
import type { Reading, RecordSource } from './records.js';

const HEAD_CHARACTERS = 100_000;

const FORMAT_BY_EXTENSION = new Map([
  ['csv', 'csv'],
  ['tsv', 'tsv'],
  ['tab', 'tsv'],
  ['json', 'json'],
  ['jsonl', 'jsonl'],
  ['ndjson', 'jsonl'],
]);

/** Picks the reader of a text file from its extension, the options and how it begins. */
export async function openText(
  blocks: () => AsyncIterable<Buffer>,
  extension: string,
  reading: Reading,
): Promise<RecordSource> {
  const { name, options, note } = reading;
  const texts = () => decodeText(blocks(), reading);
  const { head, isWhole } = await headOf(texts(), name);
  const format = FORMAT_BY_EXTENSION.get(extension) ?? options.format;
  const lines = (kind: LineFormat): RecordSource => ({
    unit: 'line',
    fixedColumns: kind === 'text',
    chunks: () => readLines(texts(), kind, reading),
  });

  if (format === 'text' || format === 'fasttext') return lines(format);
  if (
    format === 'json' ||
    format === 'jsonl' ||
    /^\s*(\[\s*)?\{\s*"/.test(head) ||
    (!format && isJsonList(head))
  ) {
    const layout = jsonLayout(head.trimStart(), format === 'jsonl', reading);
    if (layout === 'lines') return lines('jsonl');
    return {
      unit: 'record',
      fixedColumns: false,
      chunks: () => readJson(texts(), layout === 'sequence', reading),
    };
  }
  const guess = guessTable(head, isWhole, format === 'tsv', options);
  if (!format && !guess.namesText && /(^|\s)__label__\S/.test(head)) return lines('fasttext');
  if (format || isTable(guess)) {
    return { unit: 'line', fixedColumns: true, chunks: () => readDelimited(texts(), guess, reading) };
  }
  if (extension !== 'txt') note('format', `Read ${name} as one text a line. If it is not, pass --format.`);
  return lines('text');
}

async function headOf(texts: AsyncIterable<string>, name: string) {
  let head = '';
  for await (const text of texts) {
    head += text;
    if (head.length > HEAD_CHARACTERS) break;
  }
  const isWhole = head.length <= HEAD_CHARACTERS;
  head = head.slice(0, HEAD_CHARACTERS);
  if (isWhole && head.trim() === '') {
    throw new InputError(
      'malformed-file',
      `${name} is empty.`,
      'Check the export or the command that made it.',
    );
  }
  // A text may hold a stray NUL or a colour code, but not many.
  const controls = head.match(/[^\P{Cc}\t\n\r\x80-\x9f]/gu)?.length ?? 0;
  if (controls > Math.max(4, head.length / 20)) throw notText(name);
  return { head, isWhole };
}

function isJsonList(head: string): boolean {
  return /^\s*\[\s*("|\]\s*$)/.test(head);
}

function jsonLayout(head: string, saysLines: boolean, { name, options, holdsLists }: Reading) {
  if (head.startsWith('[')) return 'document';
  if (!head.startsWith('{')) return saysLines || head.startsWith('"') ? 'lines' : 'document';
  if (saysLines && !/^\{\s*[\r\n]/.test(head)) return 'lines';
  const place = () => `${name}, record 1,`;
  const end = endOfValue(head, 0, place);
  if (end < 0) return 'document';
  const first = head.slice(0, end);
  const isAlone = head.slice(end).trim() === '';
  if (isAlone) {
    const value = parseJson(first, place);
    const wrapsRecords = Object.values(value ?? {}).some(
      (list) => Array.isArray(list) && looksLikeRecord(list[0], options),
    );
    if ((wrapsRecords && !holdsLists) || !looksLikeRecord(value, options)) return 'document';
  }
  return /[\r\n]/.test(first) ? 'sequence' : 'lines';
}

/** Sentences have commas too, so without a known column name a table must be regular and terse. */
function isTable({ dialect, top, header, namesText, fit }: TableGuess): boolean {
  if (!header) return false;
  if (header.cells.length === 1) return header === top[0] && nameKey(header.cells[0]) === 'text';
  if (namesText) return fit > 0.5 || (header === top[0] && !header.cells[1].startsWith(' '));
  return fit === 1 && top.length > 1 && dialect.delimiter.length === 1;
}
