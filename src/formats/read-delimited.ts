import { InputError } from '../base/errors.js';
import { shown } from '../base/shown.js';
import type { TableGuess } from './dialect.js';
import { unguardFormula } from './formula-guard.js';
import { LIMITS, recordTooLong, tooManyColumns } from './limits.js';
import { detached, isBlank, type RawRecord, type Reading } from './records.js';
import { type DelimitedRow, type Dialect, RowSplitter } from './row-splitter.js';
import { isEmptyRow, Table } from './table.js';

/** CSV and its relatives. */
export async function* readDelimited(
  texts: AsyncIterable<string>,
  { dialect, header, top }: TableGuess,
  reading: Reading,
): AsyncGenerator<RawRecord[]> {
  const table = header && new Table(header, top, reading);
  const names = header?.cells ?? [];
  // Some exports end every row but the header with a separator.
  const rowsEndBlank = top.every(
    ({ line, cells }) => line <= (header?.line ?? 0) || cells.length > names.length,
  );
  const isSpaced = names.length > 1 && names.slice(1).every((name) => name.startsWith(' '));
  for await (const rows of delimitedRows(texts, dialect, reading)) {
    const records: RawRecord[] = [];
    for (const row of rows) {
      if (row.badQuotes) throw badQuotes(row, dialect, reading);
      if (isEmptyRow(row)) continue;
      if (!table) throw row.cells.length > LIMITS.columns ? tooManyColumns(reading.name) : noHeader(reading);
      if (row.line <= header.line) continue;
      const { cells } = row;
      const hasExtra =
        cells.length > names.length && !(rowsEndBlank && cells.slice(names.length).every(isBlank));
      if (cells.length < table.width || hasExtra) throw ragged(row, table.width, dialect, reading);
      for (let index = 0; index < cells.length; index++) {
        const cell = isSpaced && index > 0 ? cells[index].replace(/^ /, '') : cells[index];
        cells[index] = detached(unguardFormula(cell));
      }
      const record = table.record(row);
      if (record) records.push(record);
    }
    yield records;
  }
}

async function* delimitedRows(texts: AsyncIterable<string>, dialect: Dialect, { name }: Reading) {
  const splitter = new RowSplitter(dialect);
  let rest = '';
  let unfinished = 0;
  for await (const text of texts) {
    rest += text;
    // An unfinished row is parsed again from its start, so waiting until it doubles keeps the work linear.
    if (rest.length < 2 * unfinished && rest.length <= LIMITS.recordCharacters) continue;
    const split = splitter.split(rest, false);
    rest = split.rest;
    unfinished = rest.length;
    yield split.rows;
    if (unfinished > LIMITS.recordCharacters) throw recordTooLong(`${name}, line ${splitter.line},`);
  }
  yield splitter.split(rest, true).rows;
}

function ragged({ line, cells }: DelimitedRow, width: number, { delimiter }: Dialect, { name }: Reading) {
  return new InputError(
    'malformed-file',
    `${name}, line ${line}, has ${cells.length} ${cells.length === 1 ? 'field' : 'fields'} where the header has ${width}: ${shown(cells.join(delimiter))}.`,
    'Mend or remove that row. A text that holds the separator or a line break needs double quotes around it.',
  );
}

function badQuotes({ line }: DelimitedRow, { delimiter }: Dialect, { name }: Reading) {
  return new InputError(
    'malformed-file',
    `${name}, line ${line}, has a quote that is not closed where its field ends.`,
    `Close it, and double any quote inside a text ("")${delimiter === '\t' ? ', or pass --literal-quotes' : ''}.`,
  );
}

function noHeader({ name }: Reading) {
  return new InputError(
    'malformed-file',
    `${name} has no header row near its start.`,
    'Begin the file with a row of column names, such as "text,label".',
  );
}
