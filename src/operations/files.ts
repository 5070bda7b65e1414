import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError } from '../base/errors.js';
import type { OnProgress } from '../base/progress.js';
import { printable } from '../base/shown.js';
import type { RowSource, TextRow } from '../base/text-row.js';
import { type LoadOptions, loadModel, type Model } from '../classifier/model.js';
import { checkDestination } from '../formats/write-file.js';

export async function* readChunks(
  source: RowSource,
  onProgress?: OnProgress,
  verb = 'Reading',
): AsyncGenerator<TextRow[]> {
  let done = 0;
  for await (const rows of source.chunks()) {
    yield rows;
    done += rows.length;
    onProgress?.({ step: `${verb} ${printable(source.name)}`, done, unit: 'rows' });
  }
}

export async function* scoreRows(model: Model, source: RowSource, onProgress?: OnProgress) {
  let before = 0;
  for await (const rows of source.chunks()) {
    const texts = rows.map(({ text }) => text);
    const scored = await model.score(texts, ({ step, done }) =>
      onProgress?.({ step, done: before + done, unit: 'rows' }),
    );
    for (const [at, row] of rows.entries()) yield { row, scored: scored[at] };
    before += rows.length;
  }
}

/** Refuses, before any long work, an output that can't be written or that is another of the command's files. */
export async function checkOutputs(
  outputs: readonly (string | undefined)[],
  inputs: readonly unknown[],
): Promise<void> {
  const paths = (files: readonly unknown[]) =>
    files.filter((file): file is string => typeof file === 'string' && file !== '-');
  const taken = new Set(await Promise.all(paths(inputs).map(identityOf)));
  for (const output of paths(outputs)) {
    if ((await checkDestination(output)).isStream) continue;
    const identity = await identityOf(output);
    if (taken.has(identity)) {
      throw new InputError(
        'unwritable-file',
        `Writing ${printable(output)} would replace a file that this command uses.`,
        'Choose another name.',
      );
    }
    taken.add(identity);
  }
}

/** The same for every name and link of one file. */
function identityOf(path: string): Promise<string> {
  return stat(path, { bigint: true }).then(
    ({ dev, ino }) => `${dev}:${ino}`,
    () => resolve(path),
  );
}

/** Runs `use` on a model, which is opened and closed again unless it is open already. */
export async function withModel<Result>(
  given: string | Uint8Array | Model,
  options: LoadOptions,
  use: (model: Model) => Promise<Result>,
): Promise<Result> {
  if (typeof given !== 'string' && !(given instanceof Uint8Array)) return use(given);
  const model = await loadModel(given, options);
  return use(model).finally(() => model.close());
}
