import { InputError } from '../../base/errors.js';
import { printable, shown, shownList } from '../../base/shown.js';
import { idOf } from '../../base/taste-event.js';
import { className, isMissing, spellsNull } from '../cells.js';
import { nameKey, namesIn } from '../column-names.js';
import { decimal } from '../column-number.js';
import { LIMITS, overLimit, tooManyColumns } from '../limits.js';
import { openArray, openFile } from '../open-records.js';
import type { RowInput } from '../open-rows.js';
import {
  isBlank,
  type RawRecord,
  type Reading,
  type RecordSource,
  settleColumn,
  type Values,
} from '../records.js';
import { TimeReader } from '../time-reader.js';
import type { TasteOptions } from './taste-options.js';

/** For each meaning, the names that its column goes by, the likeliest first. The first meaning names a plain list. */
export type UsualNames<Role extends string> = Record<Role, string>;

/** Text that either database can store. */
export const storable = (text: string, most = 300) =>
  text
    .slice(0, most)
    .replace(/[\0\p{Cs}]/gu, '')
    .trim();

/** The records of a file or an array, whose columns are asked for by meaning. */
export class NamedRows<Role extends string> {
  readonly notes = new Map<string, string | undefined>();
  readonly name: string;
  /** The record in hand. */
  values: Values = {};
  columns: Partial<Record<Role, string>> = {};
  readonly names = new Set<string>();
  readonly #reading: Reading;
  readonly #times: TimeReader;
  #source?: RecordSource;
  #line = 0;

  constructor(
    readonly input: RowInput,
    what: string,
    readonly usual: UsualNames<Role>,
    readonly given: Partial<Record<Role, string>>,
    { dateOrder, format, sheet, encoding }: TasteOptions,
  ) {
    this.name = printable(
      typeof input !== 'string' ? `the list of ${what}` : input === '-' ? 'standard input' : input,
    );
    // The readers find a header by its text column, so these names stand in for one.
    const leading = Object.values<string>(usual).slice(0, 3).join(' ').split(/\s+/);
    const textColumn = [...leading, ...Object.values(given).filter(Boolean)].join(',');
    const options = { textColumn, dateOrder, format, sheet, encoding };
    this.#reading = {
      name: this.name,
      options,
      holdsLists: true,
      note: (topic, text) => this.notes.set(topic, text),
    };
    this.#times = new TimeReader(this.#reading);
  }

  readonly place = () => `${this.name}, ${this.#source?.unit} ${this.#line},`;

  /** Gives the records in chunks, with the columns found and the order of their dates settled. */
  async *chunks(...timed: Role[]): AsyncGenerator<RawRecord[]> {
    const { input } = this;
    const source =
      typeof input === 'string' ? await openFile(input, this.#reading) : openArray(input, this.#reading);
    this.#source = source;
    for await (const records of source.chunks()) {
      const [plain = '', [first]] = [this.#reading.options.textColumn, Object.keys(this.usual)];
      if (plain in (records[0]?.values ?? {}))
        for (const record of records) record.values = { [first]: record.values[plain] };
      const known = this.names.size;
      for (const { values } of source.fixedColumns ? records.slice(0, 1) : records)
        for (const name in values) this.names.add(name);
      if (this.names.size > LIMITS.columns) throw tooManyColumns(this.name);
      if (this.names.size > known) this.#findColumns();
      for (const role of timed) await settleColumn(this.#times, source, this.columns[role], records);
      if (records.length > 0) yield records;
    }
  }

  moveTo({ line, values }: RawRecord): void {
    this.#line = line;
    this.values = values;
  }

  /** Undefined where the cell is blank. */
  cell(role: Role): unknown {
    const column = this.columns[role];
    const value = column === undefined ? column : this.values[column];
    return isBlank(value) || (typeof value === 'string' && value.length < 10 && spellsNull(value.trim()))
      ? undefined
      : value;
  }

  /** An id or a name. A spreadsheet's `17850.0` is `17850`. */
  word(role: Role, value = this.cell(role)): string | undefined {
    if (value === undefined || value === null) return undefined;
    if (typeof value === 'object') throw this.bad(role, value, 'a name or a number', 'Give one value.');
    const word = idOf(className(value));
    if (word.length > LIMITS.labelCharacters / 2)
      throw overLimit(
        `${this.place()} its ${role},`,
        LIMITS.labelCharacters / 2,
        'characters',
        'Use a shorter id.',
      );
    if (/[\p{Cc}\p{Cs}]/u.test(word))
      throw this.bad(role, value, 'printable', 'Remove its control characters.');
    if (/^\d[.,]\d+E\+\d\d$/.test(word))
      throw this.bad(role, value, 'whole: a spreadsheet has rounded it', 'Export the column as text.');
    return word || undefined;
  }

  number(role: Role, value = this.cell(role)): number | undefined {
    if (value === undefined || value === null) return undefined;
    const number =
      typeof value === 'string' ? decimal(value) : typeof value === 'object' ? undefined : Number(value);
    if (Number.isFinite(number)) return number;
    if (isMissing(value)) return undefined;
    throw this.bad(role, value, 'a number', 'Mend it, or leave the cell empty.');
  }

  time(role: Role, value = this.cell(role)): number | undefined {
    return value === undefined ? value : this.#times.read(value, this.place);
  }

  flag(role: Role): boolean | undefined {
    const word = this.word(role)?.toLowerCase();
    if (word === undefined) return word;
    if (/^(1|true|t|yes|y|x|0|false|f|no|n)$/.test(word)) return /^[1tyx]/.test(word);
    throw this.bad(role, word, 'true or false', 'Write true or false.');
  }

  bad(role: string, value: unknown, wanted: string, nextStep: string): InputError {
    return new InputError(
      'bad-value',
      `${this.place()} has the ${role} ${shown(value)}, which is not ${wanted}.`,
      nextStep,
    );
  }

  lacks(role: Role, nextStep: string): InputError {
    return new InputError(
      'missing-column',
      `${this.name} has no column for the ${role}. Its columns are ${shownList([...this.names])}.`,
      nextStep,
    );
  }

  #findColumns(): void {
    const byKey = new Map([...this.names].reverse().map((name) => [nameKey(name), name]));
    const roles = Object.keys(this.usual) as Role[];
    const used = new Set<string>();
    this.columns = {};
    for (const role of [
      ...roles.filter((own) => this.given[own]),
      ...roles.filter((own) => !this.given[own]),
    ]) {
      const given = this.given[role];
      if (given === 'none') continue;
      const wanted = given ? namesIn(given).map(nameKey) : this.usual[role].split(/\s+/);
      const column = wanted
        .map((key) => byKey.get(key))
        .find((name) => name !== undefined && !used.has(name));
      if (given && column === undefined) throw this.lacks(role, `None is called ${shown(given)}.`);
      if (column === undefined) continue;
      this.columns[role] = column;
      used.add(column);
    }
  }
}
