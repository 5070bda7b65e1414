import { stat } from 'node:fs/promises';
import { printable } from '../base/shown.js';
import { extensionOf, openArray, openFile } from './open-records.js';
import type { RowInput } from './open-rows.js';
import type { RawRecord } from './records.js';

/** The key of an export's first record, whose value is the format's version. */
export const EXPORT_MARK = 'stilltrueExport';
export const EXPORT_VERSION = 2;

/** Only JSON Lines can hold all that a task has. */
export const holdsWholeExport = (path: string) => ['jsonl', 'ndjson'].includes(extensionOf(path));

/** The records of a file as they are, with no column given a meaning. */
export async function* readRecords(input: RowInput): AsyncGenerator<RawRecord[]> {
  const reading = {
    name: typeof input === 'string' ? printable(input) : 'the array',
    options: {},
    note() {},
  };
  yield* (typeof input === 'string' ? await openFile(input, reading) : openArray(input, reading)).chunks();
}

export async function isExport(input: RowInput): Promise<boolean> {
  // A pipe can be read only once.
  const isFile = (path: string) =>
    stat(path).then(
      (found) => found.isFile(),
      () => false,
    );
  if (typeof input === 'string' && !(holdsWholeExport(input) && (await isFile(input)))) return false;
  try {
    for await (const [first] of readRecords(input)) return first !== undefined && EXPORT_MARK in first.values;
  } catch {
    // The ordinary reader, which has the user's options, says what is wrong.
  }
  return false;
}
