import type { OnProgress } from '../../base/progress.js';
import type { RowSource, TextRow } from '../../base/text-row.js';
import { isExample, type LabelledRow } from '../../classifier/examples.js';
import { FirstRows } from '../../labelling/first-rows.js';
import { RandomOrder } from '../../labelling/random-order.js';
import { isEmpty } from '../../text/canonical.js';
import { readChunks } from '../files.js';

/** What one pass over a file of any size keeps. */
export interface Survey {
  source: RowSource;
  rows: number;
  emptyTexts: number;
  /** Of the rows with a text, those with a label and those with a logged prediction. */
  labelled: number;
  logged: number;
  digest: number;
  /** A random sample in random order, so that its first rows are one too. All the rows, where they fit. */
  sample: TextRow[];
  /** The same of the rows with a text and a label. */
  examples: LabelledRow[];
  /** Reads the file again only if the sample does not hold it. */
  everyRow(verb: string): AsyncIterable<readonly TextRow[]>;
}

export async function survey(source: RowSource, seed: number, onProgress?: OnProgress): Promise<Survey> {
  const order = new RandomOrder(seed);
  const [first, firstExamples] = [new FirstRows(), new FirstRows<LabelledRow>()];
  const counts = { rows: 0, emptyTexts: 0, labelled: 0, logged: 0 };
  for await (const rows of readChunks(source, onProgress)) {
    counts.rows += rows.length;
    for (const row of rows) {
      const place = order.place(row.text);
      if (isEmpty(row.text)) counts.emptyTexts++;
      else if (row.logged) counts.logged++;
      if (isExample(row)) counts.labelled++;
      if (!first.wants(place) && !(isExample(row) && firstExamples.wants(place))) continue;
      // A parser's strings are slices, each of which would keep its whole block of the file alive.
      const kept: TextRow = structuredClone({ ...row, metadata: {} });
      first.add(place, kept);
      if (isExample(kept)) firstExamples.add(place, kept);
    }
  }
  const sample = first.rows();
  async function* everyRow(verb: string) {
    yield* sample.length === counts.rows ? [sample] : readChunks(source, onProgress, verb);
  }
  return { source, ...counts, digest: order.digest, sample, examples: firstExamples.rows(), everyRow };
}

/** Whether every text has a label. */
export function isFullyLabelled({ rows, emptyTexts, labelled }: Survey): boolean {
  return labelled > 0 && labelled === rows - emptyTexts;
}
