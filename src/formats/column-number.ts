import { ITEM_NAMES, nameKey, RATING_NAMES, usualRole } from './column-names.js';

const DECIMAL = /^([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(%?)$/i;
const THOUSANDS = /^\s*[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?\s*$/;

/** A record's other columns. A workspace keeps a few apart from the rest. */
export interface OtherColumns {
  metadata?: Record<string, unknown> | null;
  rating?: number | null;
  item?: string | null;
  language?: string | null;
}

/** `0.5`, `0,5`, `5e-1` and `50%`. */
export function decimal(text: string): number | undefined {
  const match = DECIMAL.exec(text) ?? DECIMAL.exec(text.normalize('NFKC').trim());
  return match ? Number(match[1].replace(',', '.')) / (match[2] ? 100 : 1) : undefined;
}

/** A column's value, however the column's name is spelt. */
export function cellOf({ metadata, rating, item, language }: OtherColumns, column: string): unknown {
  if (metadata && Object.hasOwn(metadata, column)) return metadata[column];
  const key = nameKey(column);
  const name = Object.keys(metadata ?? {}).find((own) => nameKey(own) === key);
  if (name !== undefined) return metadata?.[name];
  if (RATING_NAMES.includes(key)) return rating;
  return ITEM_NAMES.includes(key) ? item : usualRole(column) === 'language' ? language : undefined;
}

/** Undefined where the column is absent or holds no number. */
export function numberIn(row: OtherColumns, column: string): number | undefined {
  const cell = cellOf(row, column);
  if (cell === undefined || typeof cell === 'object') return undefined;
  const number =
    typeof cell === 'string' ? decimal(THOUSANDS.test(cell) ? cell.replaceAll(',', '') : cell) : Number(cell);
  return Number.isFinite(number) ? number : undefined;
}
