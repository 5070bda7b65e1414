import { InputError } from '../base/errors.js';
import type { TextRow } from '../base/text-row.js';
import { isMissing, nestedValue } from './cells.js';
import { ROLES } from './column-names.js';
import { ambiguousColumns, type Columns, findColumns, type LabelUse } from './find-columns.js';
import { LabelReader } from './label-reader.js';
import { LIMITS, overLimit, tooManyColumns } from './limits.js';
import { loggedPrediction } from './logged-prediction.js';
import type { Place } from './parse-json.js';
import {
  inChunks,
  isBlank,
  isValues,
  type RawRecord,
  type Reading,
  type RecordSource,
  setOwn,
  type Values,
} from './records.js';
import { shown } from './shown.js';
import { TimeReader } from './time-reader.js';

/** Turns records into rows. What it learns about the columns serves every later reading. */
export class RowReader {
  readonly #source: RecordSource;
  readonly #reading: Reading;
  readonly #use: LabelUse;
  readonly #labels: LabelReader;
  readonly #times: TimeReader;
  readonly #names = new Set<string>();
  #columns: Columns | undefined;

  constructor(source: RecordSource, reading: Reading, use: LabelUse) {
    this.#source = source;
    this.#reading = reading;
    this.#use = use;
    this.#labels = new LabelReader(reading);
    this.#times = new TimeReader(reading);
  }

  async *chunks(): AsyncGenerator<TextRow[]> {
    const { name, note } = this.#reading;
    let position = 0;
    let line = 0;
    const place = () => `${name}, ${this.#source.unit} ${line},`;
    for await (const records of this.#source.chunks()) {
      if (records.length === 0) continue;
      const columns = await this.#columnsFor(records);
      await this.#settle(this.#labels, columns.label, records);
      await this.#settle(this.#times, columns.time, records);
      for (const chunk of inChunks(records)) {
        const rows: TextRow[] = [];
        for (const record of chunk) {
          line = record.line;
          if (this.#source.fixedColumns && isTotal(record.values, columns)) {
            note('total', `Left out the totals in ${name}, ${this.#source.unit} ${line}.`);
          } else rows.push(this.#row(record, ++position, columns, place));
        }
        if (rows.length > 0) yield rows;
      }
    }
    if (position === 0) note('empty', `${name} has no rows.`);
  }

  #row({ line, values }: RawRecord, position: number, columns: Columns, place: Place): TextRow {
    const id = columns.id === undefined ? undefined : values[columns.id];
    const row: TextRow = {
      id: isBlank(id) ? String(position) : scalar(id, 'id', place),
      line,
      text: scalar(values[columns.text], 'text', place),
      metadata: metadataOf(values, columns),
    };
    if (row.text.length > LIMITS.textCharacters) {
      throw overLimit(place(), LIMITS.textCharacters, 'characters of text', 'Shorten or split that text.');
    }
    if (columns.label !== undefined) {
      const label = this.#labels.read(values[columns.label], columns.isBatch, place);
      if (label !== undefined) row.label = label;
    }
    if (columns.time !== undefined) {
      const time = this.#times.read(values[columns.time], place);
      if (time !== undefined) row.time = time;
    }
    if (columns.language !== undefined && !isMissing(values[columns.language])) {
      row.language = scalar(values[columns.language], 'language', place).trim();
    }
    if (columns.prediction !== undefined || columns.scores !== undefined || columns.classScores.length > 0) {
      const logged = loggedPrediction(values, columns, place);
      if (logged) row.logged = logged;
    }
    return row;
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

  async #settle(reader: LabelReader | TimeReader, column: string | undefined, records: readonly RawRecord[]) {
    if (column === undefined) return;
    const distinct = new Set(records.map(({ values }) => values[column]));
    if ([...distinct].some((value) => reader.needsSurvey(value))) await reader.survey(this.#column(column));
  }

  async *#column(column: string): AsyncGenerator<unknown[]> {
    for await (const records of this.#source.chunks()) yield records.map(({ values }) => values[column]);
  }
}

function scalar(value: unknown, role: 'id' | 'text' | 'language', place: Place): string {
  if (typeof value === 'string') return value;
  if (value === undefined || value === null || Number.isNaN(value)) return '';
  if (value instanceof Date) return value.toJSON() ?? '';
  if (typeof value !== 'object') return String(value);
  // As MongoDB exports its ids.
  if (isValues(value) && typeof value.$oid === 'string') return value.$oid;
  throw new InputError(
    'bad-value',
    `${place()} has ${shown(value)} as its ${role}, which is not a single value.`,
    `Name another column with --${role}-column.`,
  );
}

function metadataOf(values: Values, { used }: Columns): Values {
  const metadata: Values = {};
  for (const name of Object.keys(values)) {
    if (used.has(name)) continue;
    const nested = name === 'metadata' ? nestedValue(values[name]) : undefined;
    if (isValues(nested)) {
      // A column beside the object wins over a key of the same name inside it.
      for (const key of Object.keys(nested))
        if (!Object.hasOwn(metadata, key)) setOwn(metadata, key, nested[key]);
    } else if (name !== 'metadata' || !isBlank(values[name])) setOwn(metadata, name, values[name]);
  }
  return metadata;
}

function isTotal(values: Values, columns: Columns): boolean {
  if (!isBlank(values[columns.text])) return false;
  const first = Object.values(values)[0];
  return typeof first === 'string' && /^\s*(grand )?totals?:?\s*$/i.test(first);
}
