import { InputError } from '../base/errors.js';
import type { TextRow } from '../base/text-row.js';
import { ROLES } from './column-names.js';
import { ambiguousColumns, type Columns, findColumns, type LabelUse } from './find-columns.js';
import { LabelReader } from './label-reader.js';
import { LIMITS, tooManyColumns } from './limits.js';
import {
  CHUNK_CHARACTERS,
  CHUNK_ROWS,
  type RawRecord,
  type Reading,
  type RecordSource,
  settleColumn,
} from './records.js';
import { TimeReader } from './time-reader.js';
import { type ColumnReaders, notData, toTextRow } from './to-text-row.js';

/** Turns records into rows. What it learns about the columns serves every later reading. */
export class RowReader {
  readonly #source: RecordSource;
  readonly #reading: Reading;
  readonly #use: LabelUse;
  readonly #readers: ColumnReaders;
  readonly #names = new Set<string>();
  #columns: Columns | undefined;

  constructor(source: RecordSource, reading: Reading, use: LabelUse) {
    this.#source = source;
    this.#reading = reading;
    this.#use = use;
    this.#readers = { labels: new LabelReader(reading), times: new TimeReader(reading) };
  }

  async *chunks(): AsyncGenerator<TextRow[]> {
    const { name, note } = this.#reading;
    let position = 0;
    let line = 0;
    let rows: TextRow[] = [];
    let characters = 0;
    const place = () => `${name}, ${this.#source.unit} ${line},`;
    for await (const records of this.#source.chunks()) {
      if (records.length === 0) continue;
      const columns = await this.#columnsFor(records);
      await settleColumn(this.#readers.labels, this.#source, columns.label, records);
      await settleColumn(this.#readers.times, this.#source, columns.time, records);
      for (const record of records) {
        line = record.line;
        const aside = this.#source.fixedColumns && notData(record.values, columns, position === 0);
        if (aside) {
          note(aside, `Left out the ${aside} in ${name}, ${this.#source.unit} ${line}.`);
          continue;
        }
        const row = toTextRow(record, ++position, columns, this.#readers, place);
        rows.push(row);
        characters += row.text.length;
        if (rows.length < CHUNK_ROWS && characters < CHUNK_CHARACTERS) continue;
        yield rows;
        rows = [];
        characters = 0;
      }
    }
    if (rows.length > 0) yield rows;
    if (position === 0) note('empty', `${name} has no rows.`);
  }

  /** Records may leave out keys, so a column can first appear anywhere in the file. */
  async #columnsFor(records: readonly RawRecord[]): Promise<Columns> {
    const before = this.#columns;
    const grew = this.#learnNames(this.#source.fixedColumns ? records.slice(0, 1) : records);
    if (before && !grew) return before;
    let columns: Columns;
    try {
      columns = findColumns([...this.#names], this.#reading, this.#use);
    } catch (error) {
      if (this.#source.fixedColumns || !(error instanceof InputError) || error.code !== 'missing-column')
        throw error;
      for await (const all of this.#source.chunks()) this.#learnNames(all);
      columns = findColumns([...this.#names], this.#reading, this.#use);
    }
    const moved = ROLES.find((role) => before?.[role] !== undefined && before[role] !== columns[role]);
    if (moved) throw ambiguousColumns(moved, [before?.[moved], columns[moved]], this.#reading.name);
    this.#columns = columns;
    return columns;
  }

  #learnNames(records: readonly RawRecord[]): boolean {
    const known = this.#names.size;
    for (const { values } of records) for (const name of Object.keys(values)) this.#names.add(name);
    if (this.#names.size > LIMITS.columns) throw tooManyColumns(this.#reading.name);
    return this.#names.size > known;
  }
}
