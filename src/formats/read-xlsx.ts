import { unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { InputError } from '../base/errors.js';
import { reasonOf, shown, shownList } from '../base/shown.js';
import { nameKey, namesIn } from './column-names.js';
import { LIMITS, overLimit } from './limits.js';
import { inChunks, type Reading, type RecordSource } from './records.js';
import { findHeader, HEADER_SEARCH_ROWS, isEmptyRow, namedHeader, Table, type TableRow } from './table.js';

const SAVE_AS_CSV = 'Save the sheet as CSV, which is read at any size.';

interface Sheet {
  title: string;
  rows: TableRow[];
}

export function workbookTooBig(name: string): InputError {
  return overLimit(name, LIMITS.workbookBytes / 2 ** 20, 'MB once unpacked', SAVE_AS_CSV);
}

/** A workbook can't be streamed, so it is read once and its records are kept. */
export async function openWorkbook(bytes: Uint8Array, reading: Reading): Promise<RecordSource> {
  const { rows } = chooseSheet(await readSheets(bytes, reading.name), reading);
  const top = rows.slice(0, HEADER_SEARCH_ROWS);
  const header = findHeader(top, reading.options);
  if (!header) throw new InputError('malformed-file', `${reading.name} is empty.`, 'Check the export.');
  const table = new Table(header, top, reading);
  const records = rows.flatMap((row) => (row.line > header.line && table.record(row)) || []);
  return {
    unit: 'row',
    fixedColumns: true,
    async *chunks() {
      yield* inChunks(records);
    },
  };
}

async function readSheets(bytes: Uint8Array, name: string): Promise<Sheet[]> {
  try {
    const sheets = await readWorkbook(boundedArchive(bytes, name), { trim: false, parseNumber });
    return sheets.map(({ sheet, data }) => ({
      title: sheet,
      rows: data
        .map((cells, index) => ({ line: index + 1, cells: cells.map(toSecond) }))
        .filter((row) => !isEmptyRow(row)),
    }));
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(
      'malformed-file',
      `${name} is a zip archive, but not a readable xlsx workbook (${reasonOf(cause)}).`,
      'Save it again as xlsx or CSV, or unpack it first.',
      { cause },
    );
  }
}

/** A sheet stores a time as a fraction of a day, so 01:00 can arrive as 00:59:59.999. */
function toSecond(cell: unknown): unknown {
  return cell instanceof Date ? new Date(Math.round(cell.getTime() / 1000) * 1000) : cell;
}

/** Long ids keep their digits. */
function parseNumber(digits: string): number | string {
  return /^\d{16,}$/.test(digits) ? digits : Number(digits);
}

/** The reader unpacks without limit, so it gets a stored copy of the parts that fit within ours. */
function boundedArchive(bytes: Uint8Array, name: string): Buffer {
  const isXml = (path: string) => /\.(xml|rels)$/i.test(path);
  let total = 0;
  unzipSync(bytes, {
    filter: (part) => {
      if (isXml(part.name)) total += Math.max(part.originalSize, part.size);
      return false;
    },
  });
  if (total > LIMITS.workbookBytes) throw workbookTooBig(name);
  const parts = unzipSync(bytes, { filter: (part) => isXml(part.name) });
  const cells = Object.values(parts).reduce((sum, part) => sum + cellsSpanned(part), 0);
  if (cells > LIMITS.workbookCells) throw overLimit(name, LIMITS.workbookCells, 'cells', SAVE_AS_CSV);
  const stored = zipSync(parts, { level: 0 });
  return Buffer.from(stored.buffer, stored.byteOffset, stored.length);
}

/** The reader fills the whole rectangle, so one value in a far corner would cost gigabytes. */
function cellsSpanned(part: Uint8Array): number {
  const xml = Buffer.from(part.buffer, part.byteOffset, part.length).toString('latin1');
  let columns = 0;
  let rows = 0;
  for (const [, letters, row] of xml.matchAll(/<(?:\w+:)?c\s[^<>]*?\br="([A-Z]+)(\d+)"[^<>/]*>/g)) {
    const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    columns = Math.max(columns, column);
    rows = Math.max(rows, Number(row));
  }
  return columns * rows;
}

function chooseSheet(sheets: readonly Sheet[], { name, options, note }: Reading): Sheet {
  const titles = (some: readonly Sheet[]) => shownList(some.map(({ title }) => title));
  if (options.sheet !== undefined) {
    for (const wanted of namesIn(options.sheet)) {
      const sheet = sheets.find(({ title }) => nameKey(title) === nameKey(wanted));
      if (sheet) return sheet;
    }
    // An audit batch, for one, has a single sheet, and the option is meant for another file.
    if (sheets.length === 1) {
      note(
        'sheet',
        `${name} has no sheet ${shown(options.sheet)}, so its only one, ${titles(sheets)}, was read.`,
      );
      return sheets[0];
    }
    const problem = `${name} has no sheet ${shown(options.sheet)}. Its sheets are ${titles(sheets)}.`;
    throw new InputError('usage', problem, 'Give one of those to --sheet.');
  }
  const filled = sheets.filter(({ rows }) => rows.length > 0);
  const withTexts = filled.filter(({ rows }) => namedHeader(rows.slice(0, HEADER_SEARCH_ROWS), options));
  const candidates = withTexts.length > 0 ? withTexts : filled;
  if (candidates.length > 1) {
    const problem = `${name} has several sheets that could hold the texts: ${titles(candidates)}.`;
    throw new InputError('ambiguous', problem, `Choose one, as in --sheet ${shown(candidates[0].title)}.`);
  }
  const chosen = candidates[0] ?? { title: '', rows: [] };
  const others = filled.filter((sheet) => sheet !== chosen);
  if (others.length > 0)
    note('sheet', `Read sheet ${shown(chosen.title)} of ${name}, and left out ${titles(others)}.`);
  return chosen;
}
