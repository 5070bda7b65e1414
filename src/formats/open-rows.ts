import { printable } from '../base/shown.js';
import type { RowSource } from '../base/text-row.js';
import type { LabelUse } from './find-columns.js';
import { withToolsUnpacked } from './labelling-tools.js';
import { openArray, openFile } from './open-records.js';
import type { ReadOptions } from './read-options.js';
import type { Reading } from './records.js';
import { RowReader } from './row-reader.js';

/** A path, `-` for standard input, or an array of records or plain strings. */
export type RowInput = string | readonly unknown[];

/**
 * The rows of a user's file or array. Nothing is read until `chunks` is called, and any problem is
 * thrown from there as an InputError.
 *
 * With `labels: 'optional'` the input may lack a label column, even one that the options name.
 */
export function openRows(
  input: RowInput,
  options: ReadOptions,
  use: { name?: string; labels: LabelUse; joins?: boolean },
): RowSource {
  const name =
    typeof input !== 'string' ? (use.name ?? 'the array') : input === '-' ? 'standard input' : input;
  const notes = new Map<string, string | undefined>();
  const reading: Reading = {
    name: printable(name),
    options,
    joins: use.joins,
    note: (topic, text) => notes.set(topic, text),
  };
  const open = async () => {
    const source = typeof input === 'string' ? await openFile(input, reading) : openArray(input, reading);
    return new RowReader(withToolsUnpacked(source, reading), reading, use.labels);
  };
  let reader: Promise<RowReader> | undefined;
  return {
    name,
    get notes() {
      return [...notes.values()].filter((note) => note !== undefined);
    },
    async *chunks() {
      reader ??= open();
      yield* (await reader).chunks();
    },
  };
}
