import { iso } from '../../base/calendar.js';
import { InputError } from '../../base/errors.js';
import { printable } from '../../base/shown.js';
import type { Vote } from '../../base/text-row.js';
import { EXPORT_MARK, EXPORT_VERSION, holdsWholeExport, isExport } from '../../formats/export-file.js';
import { extensionOf } from '../../formats/open-records.js';
import type { Values } from '../../formats/records.js';
import { checkToolFile, toolRecords } from '../../formats/tool-records.js';
import { checkDestination } from '../../formats/write-file.js';
import { checkWritable, writeRows } from '../../formats/write-rows.js';
import { lastOfEach, voterOf, votesAmong } from '../../labelling/settle-labels.js';
import { listBatches, membersOf } from '../../store/batches.js';
import { readAll } from '../../store/bulk.js';
import { labelsOf } from '../../store/labels.js';
import { type Row, TASK_ROWS, type TaskTable } from '../../store/rows.js';
import type { ExportInput, ExportResult } from '../export.js';
import type { WorkspaceContext } from '../operation.js';
import { checkOutputs } from '../outputs.js';
import { newestAudit } from '../workspace/batches.js';
import { openTask, reopen, resultOn, type Task } from '../workspace/task.js';
import { headOf } from './export-records.js';

export async function runExport(
  { task: name, out, only, as }: ExportInput,
  context: WorkspaceContext,
): Promise<ExportResult> {
  const opened = await openTask(name, context);
  checkToolFile(as, out);
  const whole = !only && !as && (holdsWholeExport(out) || extensionOf(out) === '');
  await checkOutputs({ export: out }, []);
  await checkWritable(out);
  const { isStream, existing } = await checkDestination(out);
  if (
    !isStream &&
    existing &&
    (await isExport(out)) &&
    !(whole && (await headOf(out)).secret === opened.stored.secret)
  )
    throw new InputError(
      'unwritable-file',
      `Writing ${printable(out)} would replace another export.`,
      'Choose another name, or remove it first.',
    );
  let texts = 0;
  const counted = () => {
    if (++texts % 2000 === 0) context.onProgress?.({ step: 'Exporting', done: texts, unit: 'rows' });
  };
  // One snapshot, so that a writer can't leave a label without its text.
  const transaction = opened.db.transaction().setAccessMode('read only').setIsolationLevel('repeatable read');
  await transaction.execute(async (db) => {
    const task = await reopen({ ...opened, db });
    await writeRows(out, whole ? everything(task, counted) : table(task, { only, as }, counted));
  });
  const notes =
    whole || only || as
      ? []
      : [
          'A table holds the texts and their labels as they stand. For the models, batches and history too, export to .jsonl.',
        ];
  return { ...resultOn(opened, notes), out, whole, texts };
}

async function* everything(task: Task, counted: () => void): AsyncGenerator<Values> {
  const { id, ...stored } = task.stored;
  yield { [EXPORT_MARK]: EXPORT_VERSION, record: 'head', task: stored };
  let records = 2;
  for (const record of (Object.keys(TASK_ROWS) as TaskTable[]).filter(
    (name) => name !== 'labels' && name !== 'texts',
  )) {
    for await (const rows of readAll(task, record)) {
      records += rows.length;
      yield* rows.map((row) => ({ record, ...row }));
    }
  }
  for await (const texts of readAll(task, 'texts')) {
    const labels = await labelsOf(
      task,
      texts.map(({ number }) => number),
    );
    for (const text of texts) {
      const own = (labels.get(text.number) ?? []).map(({ text: _, ...label }) => ({
        ...label,
        time: iso(label.time),
      }));
      yield { record: 'texts', ...plain(task, text), ...text, time: iso(text.time), labels: own };
      records++;
      counted();
    }
  }
  yield { record: 'end', records };
}

async function* table(
  task: Task,
  { only, as }: Pick<ExportInput, 'only' | 'as'>,
  counted: () => void,
): AsyncGenerator<Values> {
  const audit = only === 'gate' ? newestAudit(await listBatches(task)) : undefined;
  const audited = new Set(audit ? (await membersOf(task, audit.number)).map(({ text }) => text) : []);
  const isWanted = ({ number, role, class: label }: Row<'texts'>) =>
    only === 'gate'
      ? role === 'regression' || audited.has(number)
      : !only || (role === only && label !== null);
  for await (const texts of readAll(task, 'texts')) {
    const wanted = texts.filter(isWanted);
    const labels =
      as && only !== 'gate'
        ? await labelsOf(
            task,
            wanted.map(({ number }) => number),
          )
        : undefined;
    for (const text of wanted) {
      counted();
      if (as) {
        yield* toolRecords(
          as,
          { ...text, votes: votesIn(task, labels?.get(text.number)) },
          task.classes.names,
        );
        continue;
      }
      const { label, ...row } = plain(task, text);
      const { language, item, rating, role, tags, metadata } = text;
      const answers = only === 'gate' ? {} : { label, role, tags };
      yield { ...row, ...answers, time: iso(text.time), language, item, rating, metadata };
    }
  }
}

/** Each labeller's last answer, under their id. */
function votesIn({ classes }: Task, labels: readonly Row<'labels'>[] = []): Vote[] {
  const given = labels.filter(({ kind }) => kind !== 'check');
  const uncorrected = new Set(votesAmong(given).map(({ number }) => number));
  return lastOfEach(given)
    .filter((own) => voterOf(own) || own.kind || uncorrected.has(own.number))
    .map(({ class: number, labeller, time }) => ({
      label: number === null ? null : classes.nameOf(number),
      labeller: labeller ? `#${labeller}` : undefined,
      time: iso(time),
    }));
}

function plain({ classes }: Task, { id, text, class: number }: Row<'texts'>) {
  return { id, text, label: number === null ? null : classes.nameOf(number) };
}
