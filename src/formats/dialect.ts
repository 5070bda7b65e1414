import Papa from 'papaparse';
import type { ReadOptions } from './read-options.js';
import { findHeader, HEADER_SEARCH_ROWS, isEmptyRow, namedHeader, type TableRow } from './table.js';

export interface Dialect {
  delimiter: string;
  newline: '\n' | '\r';
  quoted: boolean;
}

export interface DelimitedRow extends TableRow {
  cells: string[];
  badQuotes: boolean;
}

/** How the start of a file reads in one dialect. */
export interface TableGuess {
  dialect: Dialect;
  /** The first rows that are not empty. */
  top: DelimitedRow[];
  header: DelimitedRow | undefined;
  namesText: boolean;
  /** The share of the rows below the header that fit it. */
  fit: number;
}

/** Parses the complete rows of `text`, and gives back the unfinished one. */
export function splitRows(text: string, dialect: Dialect, firstLine: number, isEnd: boolean) {
  const { delimiter, newline, quoted } = dialect;
  const rows: DelimitedRow[] = [];
  let line = firstLine;
  let start = 0;
  const step = ({ data, errors, meta }: Papa.ParseStepResult<string[][]>) => {
    const cells = data[0];
    const end = meta.cursor;
    const last = cells.length - 1;
    // Splitting at LF and dropping the CR here copes with files that mix their line ends.
    if (cells[last].endsWith('\r') && !/\r"\r?\n?$/.test(text.slice(Math.max(start, end - 4), end))) {
      cells[last] = cells[last].slice(0, -1);
    }
    rows.push({ line, cells, badQuotes: errors.length > 0 });
    for (let at = text.indexOf(newline, start); at >= 0 && at < end; at = text.indexOf(newline, at + 1))
      line++;
    start = end;
  };
  new Papa.Parser({ delimiter, newline, step, fastMode: quoted ? undefined : true }).parse(text, 0, !isEnd);
  return { rows, rest: text.slice(start), line };
}

/** The dialect in which the start of a file makes the best table. */
export function guessTable(
  head: string,
  isWhole: boolean,
  tabsFirst: boolean,
  options: ReadOptions,
): TableGuess {
  const newline = /\r\n|\r|\n/.exec(head)?.[0] === '\r' ? '\r' : '\n';
  const delimiters = tabsFirst ? ['\t', ',', ';', '|'] : [',', ';', '\t', '|'];
  const guesses = delimiters.flatMap((delimiter) => {
    const dialects: Dialect[] = [];
    // With a space after each separator, quotes only open a field if the space is part of the separator.
    if (delimiter !== '\t') dialects.push({ delimiter: `${delimiter} `, newline, quoted: true });
    if (delimiter !== '\t' || !options.literalQuotes) dialects.push({ delimiter, newline, quoted: true });
    // Many tab-separated files never quote, and a text in them may begin with a quotation.
    if (delimiter === '\t') dialects.push({ delimiter, newline, quoted: false });
    return dialects.map((dialect) => tryDialect(head, isWhole, dialect, options));
  });
  return guesses.reduce((best, guess) => (merit(guess) > merit(best) ? guess : best));
}

function merit({ dialect, header, namesText, fit }: TableGuess): number {
  const hasColumns = (header?.cells.length ?? 0) > 1;
  // A file of one column is read with a plain separator, so that a stray one is reported.
  if (!hasColumns) return dialect.delimiter.length > 1 ? -1 : Number(namesText) * 3;
  return Number(namesText) * 4 + 1 + fit;
}

function tryDialect(head: string, isWhole: boolean, dialect: Dialect, options: ReadOptions): TableGuess {
  const rows = splitRows(head, dialect, 1, isWhole).rows.filter((row) => !isEmptyRow(row));
  const top = rows.slice(0, HEADER_SEARCH_ROWS);
  const header = findHeader(top, options);
  const body = rows.filter((row) => row.line > (header?.line ?? 0));
  const fitting = body.filter((row) => !row.badQuotes && row.cells.length === header?.cells.length);
  const fit = body.length === 0 ? 1 : fitting.length / body.length;
  return { dialect, top, header, namesText: namedHeader(top, options) !== undefined, fit };
}
