import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { InputError } from '../base/errors.js';
import { printable } from '../base/shown.js';
import type { TextRow } from '../base/text-row.js';
import { hasModelMark } from '../classifier/model-file.js';
import { isExport } from '../formats/export-file.js';
import { openRows } from '../formats/open-rows.js';
import { checkDestination } from '../formats/write-file.js';
import { drawOf } from '../labelling/audit-batch.js';
import { placeInBatch } from '../labelling/batch-file.js';

const TABLE = /\.(csv|tsv|jsonl?|ndjson|xlsx|parquet|txt)(\.gz)?$/i;

/** What a command writes. It may replace an earlier file of the same kind. */
type Outputs = Partial<
  Record<'model' | 'report' | 'batch' | 'predictions' | 'export' | 'labels' | 'mistakes', string>
>;

/** Refuses, before any long work, an output that can't be written or that would replace someone's data. */
export async function checkOutputs(outputs: Outputs, inputs: readonly unknown[]): Promise<void> {
  const files = inputs.filter((file) => typeof file === 'string');
  const taken = new Set(await Promise.all(files.map(identityOf)));
  for (const [kind, path] of Object.entries(outputs)) {
    if (path === undefined) continue;
    const { isStream, existing } = await checkDestination(path);
    if (isStream) continue;
    const refuse = (what: string) =>
      new InputError(
        'unwritable-file',
        `Writing ${printable(path)} would replace ${what}.`,
        'Choose another name, or remove it first.',
      );
    const identity = await identityOf(path);
    if (taken.has(identity)) throw refuse('a file that this command uses');
    taken.add(identity);
    if (existing?.size && TABLE.test(path) && (await kindOf(path)) !== kind) {
      throw refuse(kind === 'batch' ? 'a file that is not an empty batch' : 'a file of other data');
    }
  }
}

/** The same for every name and link of one file. */
function identityOf(path: string): Promise<string> {
  return stat(path, { bigint: true }).then(
    ({ dev, ino }) => `${dev}:${ino}`,
    () => resolve(path),
  );
}

/** Recognises what can be made again: a model, predictions, and a batch with nothing typed in it. */
async function kindOf(path: string): Promise<keyof Outputs | undefined> {
  if (hasModelMark(await buffer(createReadStream(path, { end: 63 })))) return 'model';
  if (await isExport(path)) return 'export';
  const isUntouched = ({ label, votes = [], metadata }: TextRow) =>
    label === undefined &&
    votes.length === 0 &&
    Object.keys(metadata).every((name) => ['draw', 'why', 'votes'].includes(name));
  try {
    for await (const rows of openRows(path, { unlabelled: 'empty' }, { labels: 'optional' }).chunks()) {
      if (rows.some(({ logged, metadata }) => logged && 'abstainReason' in metadata)) return 'predictions';
      if (rows.some(({ metadata }) => 'labelCount' in metadata)) return 'labels';
      if (!(drawOf(rows) || rows.some(placeInBatch)) || !rows.every(isUntouched)) return undefined;
    }
    return 'batch';
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
