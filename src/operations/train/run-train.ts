import { InputError } from '../../base/errors.js';
import type { TextRow } from '../../base/text-row.js';
import { count } from '../../base/words.js';
import { chooseEncoder } from '../../classifier/choose-encoder.js';
import { isExample, type LabelledRow } from '../../classifier/examples.js';
import { Model } from '../../classifier/model.js';
import { MOST_ENCODED, MOST_TRAINED, trainModel } from '../../classifier/train-model.js';
import { cellOf } from '../../formats/column-number.js';
import { inRandomOrder } from '../../labelling/random-order.js';
import { openLabelled, readChunks } from '../files.js';
import type { Context } from '../operation.js';
import { checkOutputs } from '../outputs.js';
import type { TrainInput } from '../train.js';

export async function runTrain(input: TrainInput, { onProgress }: Context): Promise<Model> {
  await checkOutputs({ model: input.out }, [input.file, input.add]);
  const { metric, featureColumns = [], seed } = input;
  const featuresOf = (row: TextRow) =>
    Object.fromEntries(featureColumns.map((name) => [name, cellOf(row, name)]));
  const notes: string[] = [];
  const examples: LabelledRow[] = [];
  for (const file of input.add === undefined ? [input.file] : [input.file, input.add]) {
    const source = openLabelled(file, input, { labels: 'required' });
    let unusable = 0;
    for await (const rows of readChunks(source, onProgress)) {
      for (const row of rows) {
        if (isExample(row)) examples.push({ ...row, logged: undefined, metadata: featuresOf(row) });
        else unusable++;
      }
      if (examples.length > MOST_TRAINED) {
        throw new InputError(
          'over-limit',
          `Training takes up to ${count(MOST_TRAINED, 'labelled row')}.`,
          'Train on the newest, or on a random sample.',
        );
      }
    }
    notes.push(...source.notes);
    if (unusable > 0)
      notes.push(`${source.name}: left out ${count(unusable, 'row')} with no label or no text.`);
  }

  const rows = inRandomOrder(examples, input.seed);
  const encoder = await chooseEncoder(input.encoder, [rows], { notes, onProgress });
  if (encoder && rows.length > MOST_ENCODED) {
    notes.push(
      `The encoder's part learned from a seeded sample of ${count(MOST_ENCODED, 'row')}, and the n-grams from all.`,
    );
  }
  const order = typeof input.order === 'string' ? input.order.split(',') : input.order;
  const settings = { encoder, encodedRows: MOST_ENCODED, metric, featureColumns, order, seed, onProgress };
  const data = await trainModel(rows, settings).catch(async (error: unknown) => {
    await encoder?.close();
    throw error;
  });
  const model = new Model(data, encoder, notes);
  if (input.out) await model.save(input.out);
  return model;
}
