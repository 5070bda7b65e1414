import { InputError } from '../base/errors.js';
import { printable, shownList } from '../base/shown.js';
import { count } from '../base/words.js';
import type { Confusion } from './confusion.js';

/**
 * Labels past the `known` classes count as the model's mistakes, and this says so. Where they are most of
 * the rows, the file names its classes another way, and any figure would be nonsense.
 */
export function noteUnknownLabels(
  confusion: Confusion,
  names: readonly string[],
  known: number,
  file: string,
): string[] {
  const unknown = confusion.present().filter((index) => index >= known);
  const rows = unknown.reduce((total, index) => total + confusion.countsOf(index).labelled, 0);
  if (rows === 0) return [];
  const found = `${printable(file)} has ${count(rows, 'row')} labelled ${shownList(unknown.map((index) => names[index]))}`;
  if (rows <= confusion.rows / 2)
    return [`${found}, which the model does not know. Each counts as its mistake.`];
  throw new InputError(
    'bad-value',
    `${found}, but the model's classes are ${shownList(names.slice(0, known))}.`,
    'Use the same names for both, or name the right column with --label-column; "--label-column label,none" lets a file have none.',
  );
}
