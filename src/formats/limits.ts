import { InputError } from '../base/errors.js';

const MB = 2 ** 20;

/** Far above real use, and low enough to refuse a broken file before it exhausts memory. */
export const LIMITS = {
  textCharacters: 1_000_000,
  recordCharacters: 16_000_000,
  labelCharacters: 1_000,
  distinctLabels: 100_000,
  columns: 5_000,
  nesting: 64,
  workbookBytes: 400 * MB,
  workbookCells: 20_000_000,
  rowGroupBytes: 1024 * MB,
  gzippedParquetBytes: 2048 * MB,
} as const;

/** `what` completes "... has more than 5,000 ...", as in `columns`. */
export function overLimit(place: string, limit: number, what: string, nextStep: string): InputError {
  return new InputError(
    'over-limit',
    `${place} has more than ${limit.toLocaleString('en')} ${what}, which is the limit.`,
    nextStep,
  );
}

export function recordTooLong(place: string): InputError {
  return overLimit(
    place,
    LIMITS.recordCharacters,
    'characters in one record',
    'Look there for an unclosed quote or missing line ends.',
  );
}

export function tooManyColumns(place: string): InputError {
  return overLimit(place, LIMITS.columns, 'columns', 'Keep only the columns that you need.');
}
