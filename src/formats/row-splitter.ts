import Papa from 'papaparse';
import type { TableRow } from './table.js';

export interface Dialect {
  delimiter: string;
  newline: '\n' | '\r';
  quoted: boolean;
}

export interface DelimitedRow extends TableRow {
  cells: string[];
  badQuotes: boolean;
}

/** Splits delimited text into rows as it arrives. One parser serves all the blocks, which spares the collector. */
export class RowSplitter {
  readonly #parser: Papa.Parser;
  readonly #newline: string;
  #rows: DelimitedRow[] = [];
  #text = '';
  #start = 0;
  /** The line on which the next row begins. */
  line = 1;

  constructor({ delimiter, newline, quoted }: Dialect) {
    this.#newline = newline;
    const step = (result: Papa.ParseStepResult<string[][]>) => this.#step(result);
    this.#parser = new Papa.Parser({ delimiter, newline, step, fastMode: quoted ? undefined : true });
  }

  /** The complete rows of `text`, and the unfinished one, with which the next text must begin. */
  split(text: string, isEnd: boolean): { rows: DelimitedRow[]; rest: string } {
    this.#text = text;
    this.#start = 0;
    this.#parser.parse(text, 0, !isEnd);
    return { rows: this.#rows.splice(0), rest: text.slice(this.#start) };
  }

  #step({ data: [cells], errors, meta }: Papa.ParseStepResult<string[][]>): void {
    const raw = this.#text.slice(this.#start, meta.cursor);
    const last = cells.length - 1;
    // Splitting at LF and dropping the CR here copes with files that mix their line ends.
    if (cells[last].endsWith('\r') && !/\r"\r?\n?$/.test(raw.slice(-4)))
      cells[last] = cells[last].slice(0, -1);
    this.#rows.push({ line: this.line, cells, badQuotes: errors.length > 0 });
    for (let at = raw.indexOf(this.#newline); at >= 0; at = raw.indexOf(this.#newline, at + 1)) this.line++;
    this.#start = meta.cursor;
  }
}
