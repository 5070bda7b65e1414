import type { TextRow } from '../base/text-row.js';
import { excerpt } from '../base/words.js';
import { cellOf } from '../formats/column-number.js';
import { loadLanguageDetector, normaliseLanguage } from '../text/language.js';

/** The columns that a file is sliced by. */
export const USUAL_STRATA = ['domain', 'genre', 'channel'];

// In characters.
const [SHORT, LONG] = [80, 400];

/** A column's value as one short word or phrase, however the column's name is spelt. */
export function columnValue({ metadata }: Pick<TextRow, 'metadata'>, column: string): string | undefined {
  const [value] = [cellOf({ metadata }, column)].flat();
  return (value !== undefined && typeof value !== 'object' && excerpt(String(value), 60)) || undefined;
}

/** The value of the first of `columns` that has one. */
export function firstValue(row: TextRow, columns: readonly string[]): string | undefined {
  return columns.map((column) => columnValue(row, column)).find(Boolean);
}

export function stratumName(column: string, value: string): string {
  return `${column.trim()}=${value.trim()}`.toLowerCase();
}

/** Each text's strata, as `language=es`, `length=short` and one for each of `columns` that it has. */
export async function strataOf(rows: readonly TextRow[], columns: readonly string[]): Promise<string[][]> {
  const detect = rows.every(({ language }) => language) ? undefined : await loadLanguageDetector();
  return rows.map((row) => {
    const { text, language } = row;
    return [
      `language=${language ? normaliseLanguage(language) : detect?.(text)}`,
      `length=${text.length < SHORT ? 'short' : text.length < LONG ? 'medium' : 'long'}`,
      ...columns.flatMap((column) => {
        const value = columnValue(row, column);
        return value === undefined ? [] : stratumName(column, value);
      }),
    ];
  });
}
