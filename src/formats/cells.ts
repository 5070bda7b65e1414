import { tryJson } from './parse-json.js';
import { isBlank } from './records.js';

const NO_VALUE = /^(null|nan|nat|n\/a|#n\/a|<na>|\\n|undefined|#(value|ref|div\/0|num|null)!|#name\?)$/i;
const MAYBE_NO_VALUE = /^(na|none|nil|-|\?)$/i;

/** How databases, data frames and spreadsheets spell a missing value, and nobody spells a class. */
export function spellsNull(text: string): boolean {
  return NO_VALUE.test(text);
}

/** Spellings such as `none`, which are missing values in a column of numbers but may be a class. */
export function maySpellNull(text: string): boolean {
  return MAYBE_NO_VALUE.test(text);
}

/** For columns that hold no class names. */
export function isMissing(value: unknown): boolean {
  if (typeof value !== 'string') return isBlank(value) || Number.isNaN(value);
  const text = value.trim();
  return text === '' || spellsNull(text) || maySpellNull(text);
}

/** A class name, trimmed and with `5.0` as `5`. */
export function className(value: unknown): string {
  return String(value)
    .trim()
    .replace(/^([+-]?\d+)[.,]0{1,2}$/, '$1');
}

const NESTED = /^(\{\s*["'}].*|\[\s*(["'{\]].*|-?\d[\d.,\s-]*\]))$/s;
const QUOTED = /"[^"\\]*(?:\\.[^"\\]*)*"|'([^']*)'/g;

/** A table keeps an object or a list as JSON text, or as Python prints it. Other values are unchanged. */
export function nestedValue(value: unknown): unknown {
  if (typeof value !== 'string' || !NESTED.test(value.trim())) return value;
  const asJson = (whole: string, inner?: string) => (inner === undefined ? whole : JSON.stringify(inner));
  return tryJson(value) ?? tryJson(value.replace(QUOTED, asJson)) ?? value;
}
