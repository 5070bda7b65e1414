import type { Prediction } from '../../classifier/prediction.js';
import { openRows } from '../../formats/open-rows.js';
import { checkWritable, writeRows } from '../../formats/write-rows.js';
import { scoreRows, withModel } from '../files.js';
import type { Context } from '../operation.js';
import { checkOutputs } from '../outputs.js';
import type { PredictInput, PredictOutput } from '../predict.js';

export interface PredictedRow extends Prediction {
  id: string;
  text: string;
  label?: string;
  /** ISO 8601, in UTC. */
  time?: string;
  language?: string;
  metadata: Record<string, unknown>;
}

type Sink = (rows: AsyncIterable<PredictedRow>) => Promise<void>;

/** Streams each row with its prediction to `sink`, by default the file or standard output. */
export async function runPredict(
  input: PredictInput,
  { onProgress }: Context,
  sink?: Sink,
): Promise<PredictOutput> {
  await checkOutputs({ predictions: input.out }, [input.model, input.file]);
  if (input.out) await checkWritable(input.out);
  const source = openRows(input.file, input, { labels: 'optional' });
  const abstained = { empty: 0, unfamiliar: 0, doubtful: 0 };
  let count = 0;
  await withModel(input.model, { encoder: input.encoder, onProgress }, (model) => {
    async function* predicted() {
      for await (const { row, scored } of scoreRows(model, source, onProgress)) {
        const { id, text, label, time, language, metadata } = row;
        const prediction = model.describe(scored, input);
        count++;
        if (prediction.abstainReason) abstained[prediction.abstainReason]++;
        const iso = time === undefined ? undefined : new Date(time).toISOString();
        yield { id, text, ...prediction, label, time: iso, language, metadata };
      }
    }
    return sink ? sink(predicted()) : writeRows(input.out ?? '-', predicted());
  });
  return { schemaVersion: 1, out: input.out ?? null, rows: count, abstained, notes: [...source.notes] };
}
