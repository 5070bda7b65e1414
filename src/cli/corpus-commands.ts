import { printable, shownList } from '../base/shown.js';
import { count, list } from '../base/words.js';
import { exportOperation } from '../operations/export.js';
import { type ImportResult, importOperation } from '../operations/import.js';
import { initOperation } from '../operations/init.js';
import { retireOperation } from '../operations/retire.js';
import { sampleOperation } from '../operations/sample.js';
import { type BatchSummary, batchName } from '../operations/workspace/batches.js';
import { isStandardOutput, presentation } from './command.js';
import { blocks, figure, nextBlock, paragraph, section } from './terminal.js';

const nameOf = ({ purpose, batch }: BatchSummary) => batchName(purpose, batch);

export const initCommand = presentation({
  operation: initOperation,
  examples: ['reviews --from last-year.csv', 'tickets --from history.csv --model logged --budget 400'],
  present: ({ task, restored, texts, classes, model, figures, next }) =>
    blocks(
      paragraph(
        `${restored ? 'Restored' : 'Made'} the task ${task}, with ${count(texts, 'text')} in ${classes.length} classes. Version ${model.version} is live: ${printable(model.source)}.`,
      ),
      figures &&
        section(`Quality on ${figures.on}`, [
          ['labels', 'accuracy (95%)', 'macro-F1 (95%)'],
          [figures.labelled.toLocaleString('en'), figure(figures.accuracy), figure(figures.macroF1)],
        ]),
      nextBlock(next),
    ),
});

export const importCommand = presentation({
  operation: importOperation,
  examples: [
    'reviews this-week.csv',
    'reviews audit-1.csv --vendor acme --guideline v2',
    'reviews hard-cases.csv --role regression --tags irony',
  ],
  present: (result) => blocks(paragraph(imported(result).join(' ')), nextBlock(result.next)),
});

function imported(result: ImportResult): string[] {
  const {
    file,
    changed,
    restored,
    texts,
    labels,
    skips,
    predictions,
    corrections,
    moved,
    classesAdded,
    batches,
    retired,
  } = result;
  if (!changed) return [`Nothing has changed: ${file} brings nothing new.`];
  const brought = Object.entries({
    text: texts,
    label: labels,
    skip: skips,
    prediction: predictions,
  }).flatMap(([noun, amount]) => (amount > 0 ? count(amount, noun) : []));
  const sentences = [
    restored
      ? `Restored the whole task from ${file}, with ${list(brought)}.`
      : `Imported ${brought.length > 0 ? `${list(brought)} from ` : ''}${file}.`,
    corrections > 0 && `That corrects ${count(corrections, 'earlier label')}.`,
    result.redated > 0 && `That corrects the time of ${count(result.redated, 'text')}.`,
    moved > 0 && `${count(moved, 'text')} changed role.`,
    classesAdded.length > 0 && `New classes: ${shownList(classesAdded)}.`,
    ...batches.map((batch) =>
      batch.answered < batch.size
        ? `That is ${batch.answered} of the ${batch.size} in ${nameOf(batch)}.`
        : batch.purpose === 'pilot' || batch.purpose === 'shared'
          ? `Every text of ${nameOf(batch)} has an answer.`
          : `That finishes ${nameOf(batch)}.`,
    ),
    ...retired.map((batch) => `Audit ${batch} is retired, and joins training.`),
  ];
  return sentences.filter((sentence) => sentence !== false);
}

export const sampleCommand = presentation({
  operation: sampleOperation,
  examples: [
    'reviews --for audit --out audit.csv',
    'reviews --for train --size 300 --out batch.xlsx',
    'reviews --class refund --size 100 --out refunds.csv',
  ],
  prepare(input, { json }) {
    // These are for the queue, since each text needs several labellers.
    if (!json && input.for !== 'pilot' && input.for !== 'shared') input.out ??= '-';
  },
  usesOutput: ({ out }) => isStandardOutput(out),
  present(result) {
    const { size, answered, reasons, out, since, until, purpose, next } = result;
    const why = Object.entries(reasons).map(
      ([reason, texts]) => `${texts.toLocaleString('en')} ${reason.replace('-', ' ')}`,
    );
    const what =
      purpose === 'audit'
        ? `, which stand for the traffic from ${since.slice(0, 10)} to ${until.slice(0, 10)}`
        : why.length > 0
          ? `: ${list(why)}`
          : '';
    const written =
      out && !isStandardOutput(out)
        ? ` Wrote ${answered > 0 ? `the ${count(size - answered, 'unlabelled one')}` : 'them'} to ${printable(out)}.`
        : '';
    return blocks(
      paragraph(`There are ${count(size, 'text')} in ${nameOf(result)}${what}.${written}`),
      nextBlock(next),
    );
  },
});

export const exportCommand = presentation({
  operation: exportOperation,
  examples: ['reviews --out reviews.jsonl.gz', 'reviews --only train --out train.csv'],
  usesOutput: ({ out }) => isStandardOutput(out),
  present: ({ task, whole, texts, out }) =>
    paragraph(
      `Wrote ${whole ? `all of ${task}, with ` : ''}${count(texts, 'text')}${whole ? ',' : ''} to ${printable(out)}.`,
    ),
});

export const retireCommand = presentation({
  operation: retireOperation,
  examples: ['reviews', 'reviews 4'],
  present: (batch) => `Retired ${nameOf(batch)}. Its texts may now join training.`,
});
