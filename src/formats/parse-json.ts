import { InputError } from '../base/errors.js';
import { reasonOf, shown } from '../base/shown.js';
import { LIMITS, overLimit } from './limits.js';
import { isValues, type Values } from './records.js';

/** Where the value is. A function, since most rows never need the words. */
export type Place = () => string;

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|NaN/g;

/** JSON.parse, except that 64-bit ids keep their digits, as text, and Python's NaN is null. */
export function parseJson(text: string, place: Place): unknown {
  let value = tryJson(text);
  if (value === undefined || hasUnsafeNumber(value, 0, place)) {
    try {
      value = JSON.parse(text.replace(TOKEN, exactToken));
    } catch (cause) {
      throw new InputError(
        'malformed-file',
        `${place()} is not valid JSON (${reasonOf(cause)}): ${shown(text.trim())}.`,
        'Mend or remove it.',
        { cause },
      );
    }
    hasUnsafeNumber(value, 0, place);
  }
  return value;
}

export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function exactToken(token: string): string {
  if (token === 'NaN') return 'null';
  return /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
}

/** Visits every value, and so enforces the limit on nesting too. */
function hasUnsafeNumber(value: unknown, depth: number, place: Place): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return false;
  if (depth >= LIMITS.nesting) throw tooDeep(place());
  let found = false;
  for (const inner of Object.values(value)) found = hasUnsafeNumber(inner, depth + 1, place) || found;
  return found;
}

export function tooDeep(place: string): InputError {
  return overLimit(place, LIMITS.nesting, 'levels of nesting', 'Flatten the record.');
}

/** The columns of an element of an array or a JSON line. Undefined when it is wholly empty. */
export function valuesOf(item: unknown, textColumn: string, place: Place): Values | undefined {
  if (typeof item === 'string') return { [textColumn]: item };
  if (item === null || item === undefined) return undefined;
  if (isValues(item)) return Object.keys(item).length > 0 ? item : undefined;
  throw new InputError(
    'malformed-file',
    `${place()} is ${shown(item)}, which is neither a record nor a text.`,
    'Give objects such as {"text": "…", "label": "…"}, or plain strings.',
  );
}
