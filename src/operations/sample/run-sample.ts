import { InputError } from '../../base/errors.js';
import { printable } from '../../base/shown.js';
import { count } from '../../base/words.js';
import { openRows } from '../../formats/open-rows.js';
import { checkToolFile, toolRecords } from '../../formats/tool-records.js';
import { checkWritable, writeRows } from '../../formats/write-rows.js';
import { type BatchFileRow, drawCell } from '../../labelling/batch-file.js';
import { type Batch, listBatches, membersOf } from '../../store/batches.js';
import { labelledTwice } from '../../store/labels.js';
import { isEmpty } from '../../text/canonical.js';
import type { WorkspaceContext } from '../operation.js';
import { checkOutputs } from '../outputs.js';
import type { SampleInput, SampleResult } from '../sample.js';
import { keepingStatus } from '../status/keep-status.js';
import { findBatch, summariseBatch } from '../workspace/batches.js';
import { fillIn, type Step } from '../workspace/steps.js';
import { commandOn, nextOn, openTask, resultOn, type Task } from '../workspace/task.js';
import { batchSizes } from '../workspace/task-settings.js';
import { textsAt } from '../workspace/texts.js';

const MOST_EXAMPLES = 1000;
const SIZES = { pilot: 200, shared: 100, relabel: 150 };

export async function runSample(input: SampleInput, context: WorkspaceContext): Promise<SampleResult> {
  const { out, as } = input;
  const task = await openTask(input.task, context);
  await checkOutputs({ batch: out }, [input.like]);
  if (out) await checkWritable(out);
  checkToolFile(as, out);
  const { number, notes } = input.batch ? { number: input.batch, notes: [] } : await draw(task, input);
  const batch = findBatch(await listBatches(task), number);
  const members = await membersOf(task, number);
  const waiting = members.filter(({ answered }) => !answered);
  const texts = await textsAt(
    task,
    waiting.map(({ text }) => text),
  );
  const rows = waiting.map(({ place, reason }, at): BatchFileRow => {
    const { id, text } = texts[at];
    return { id, text, label: '', draw: drawCell(number, place), ...(reason ? { why: reason } : {}) };
  });
  if (out && rows.length > 0)
    await writeRows(out, as ? rows.flatMap((row) => toolRecords(as, row, task.classes.names)) : rows);
  const reasons: Record<string, number> = {};
  for (const { reason } of members) if (reason) reasons[reason] = (reasons[reason] ?? 0) + 1;
  const done = {
    action: 'none',
    message: 'Every text in it has been answered, so there is nothing to write.',
    command: null,
  } as const;
  const isForSeveral = batch.purpose === 'pilot' || batch.purpose === 'shared';
  const next = nextOn(
    task,
    isForSeveral
      ? toEach(batch)
      : rows.length > 0
        ? fillIn(batch, out === '-' || as ? undefined : out)
        : done,
  );
  if (!input.batch && !isForSeveral && (await isScalingUp(task, batch)))
    notes.push(
      `No text has two labels yet, so nobody knows whether labellers agree. Before this many, try "${commandOn(task, 'sample', [], { for: 'pilot' })}".`,
    );
  return {
    ...resultOn(task, notes),
    ...summariseBatch(batch),
    out: (rows.length > 0 && out) || null,
    reasons,
    rows: out ? [] : rows,
    next,
  };
}

const toEach = ({ number, purpose }: Batch): Step => ({
  action: 'label',
  message: `Labellers can lease it from the queue. For files, run this once for each ${purpose === 'pilot' ? 'of two labellers' : 'vendor'}.`,
  command: [
    'queue export',
    [],
    { batch: number, [purpose === 'pilot' ? 'labeller' : 'vendor']: 'NAME', out: 'NAME.csv' },
  ],
});

/** A task's first large batch, with no evidence yet on its guidelines. */
async function isScalingUp(task: Task, { number, size }: Batch): Promise<boolean> {
  const earlier = (await listBatches(task)).filter((own) => own.number !== number && own.purpose !== 'test');
  return size > 2 * SIZES.pilot && earlier.length === 0 && (await labelledTwice(task)).length === 0;
}

async function draw(task: Task, input: SampleInput) {
  const isTargeted = input.class !== undefined || input.like !== undefined;
  const purpose = input.for ?? (isTargeted ? 'train' : undefined);
  if (!purpose) throw new InputError('usage', 'A batch needs a purpose.', 'Add --for audit, or --for train.');
  if (isTargeted && purpose !== 'train')
    throw new InputError(
      'usage',
      "That batch is drawn by chance, so it can't be aimed at a class or at examples.",
      'Use --for train.',
    );
  const order = {
    task: task.name,
    purpose,
    size: input.size ?? { ...SIZES, ...batchSizes(task.settings) }[purpose],
    version: input.model,
    seed: input.seed ?? task.stored.seed,
    class: input.class,
    like: await readExamples(input),
  };
  return keepingStatus(task, () =>
    task.workspace.jobs.run({ task: task.name, kind: 'sample', input: order }, task.onProgress),
  );
}

async function readExamples({ like, ...options }: SampleInput): Promise<string[]> {
  if (like === undefined) return [];
  const source = openRows(like, options, { name: 'the examples', labels: 'optional' });
  const texts: string[] = [];
  for await (const rows of source.chunks()) {
    if (texts.push(...rows.flatMap(({ text }) => (isEmpty(text) ? [] : text))) > MOST_EXAMPLES)
      throw new InputError(
        'over-limit',
        `${printable(source.name)} has over ${count(MOST_EXAMPLES, 'example')}.`,
        'A few typical ones are enough.',
      );
  }
  if (texts.length > 0) return texts;
  throw new InputError(
    'too-little-data',
    `${printable(source.name)} has no texts.`,
    'Give at least one example.',
  );
}
