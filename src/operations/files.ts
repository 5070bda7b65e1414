import type { OnProgress } from '../base/progress.js';
import { printable } from '../base/shown.js';
import type { RowSource, TextRow } from '../base/text-row.js';
import { type LoadOptions, loadModel, type Model } from '../classifier/model.js';
import { refusingSlips } from '../formats/label-slips.js';
import { openRows } from '../formats/open-rows.js';

/** The rows of a file whose labels are used, and so must be spelled right. */
export const openLabelled: typeof openRows = (input, options, use) =>
  options.exactLabels ? openRows(input, options, use) : refusingSlips(openRows(input, options, use));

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
    const scored = await model.score(rows, ({ step, done }) =>
      onProgress?.({ step, done: before + done, unit: 'rows' }),
    );
    for (const [at, row] of rows.entries()) yield { row, scored: scored[at] };
    before += rows.length;
  }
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
