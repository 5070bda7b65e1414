import type { ReadOptions } from './read-options.js';

export type Values = Record<string, unknown>;

/** One record as its format gives it, before any column has a meaning. */
export interface RawRecord {
  line: number;
  values: Values;
}

export interface RecordSource {
  /** What `line` counts, for messages. */
  unit: 'line' | 'row' | 'record';
  /** Whether the first record has every column, as in a table. */
  fixedColumns: boolean;
  chunks(): AsyncIterable<RawRecord[]>;
}

/** What every reader knows about the input in hand. */
export interface Reading {
  /** Safe to print. */
  name: string;
  options: ReadOptions;
  /** The rows may add to stored texts: one without an id is given none, and one with an id needs no text. */
  joins?: boolean;
  /** The records are a labelling tool's, so `--label-column` names a question. */
  isFromTool?: boolean;
  /** A record may hold a list of records, and is not then a mere wrapper. */
  holdsLists?: boolean;

  /** Replaces or withdraws any earlier note on the topic, so a second reading adds nothing. */
  note(topic: string, message: string | undefined): void;
}

export const CHUNK_ROWS = 2_000;
export const CHUNK_CHARACTERS = 500_000;

export function* inChunks<T>(items: readonly T[]): Generator<T[]> {
  for (let start = 0; start < items.length; start += CHUNK_ROWS) yield items.slice(start, start + CHUNK_ROWS);
}

/** Reads a column right through if any of `records` needs that, as a date such as 01/02/2024 does. */
export async function settleColumn(
  reader: { needsSurvey(value: unknown): boolean; survey(column: AsyncIterable<unknown[]>): Promise<void> },
  source: RecordSource,
  column: string | undefined,
  records: readonly RawRecord[],
): Promise<void> {
  if (column !== undefined && records.some(({ values }) => reader.needsSurvey(values[column])))
    await reader.survey(cellsOf(source, column));
}

async function* cellsOf(source: RecordSource, column: string): AsyncGenerator<unknown[]> {
  for await (const records of source.chunks()) yield records.map(({ values }) => values[column]);
}

export function isValues(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

/** Plain assignment to `__proto__` would set the prototype and lose the column. */
export function setOwn(target: Values, key: string, value: unknown): void {
  if (key !== '__proto__') target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

/**
 * A copy of a substring. V8 keeps a whole block of the file alive for as long as any slice of it is,
 * so a small sample of rows would otherwise hold the entire file in memory.
 */
export function detached(slice: string): string {
  return slice.length < 13 ? slice : ` ${slice}`.slice(1);
}
