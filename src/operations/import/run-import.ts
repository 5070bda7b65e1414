import { InputError } from '../../base/errors.js';
import { isExport } from '../../formats/export-file.js';
import { listBatches } from '../../store/batches.js';
import { insertAll } from '../../store/bulk.js';
import { touchTraffic, wasImported } from '../../store/tasks.js';
import { exportedArrivals } from '../export/exported-arrivals.js';
import type { ImportInput, ImportResult } from '../import.js';
import { hasTask } from '../init/new-task.js';
import type { WorkspaceContext } from '../operation.js';
import { monitorNow } from '../status/keep-status.js';
import { retireOutdated } from '../upkeep/retire-batch.js';
import { summariseBatch } from '../workspace/batches.js';
import { record } from '../workspace/log.js';
import { changeTask, commandOn, openTask, resultOn, type Task, Unchanged } from '../workspace/task.js';
import { findVersion } from '../workspace/versions.js';
import { type Ingested, ingest } from './ingest.js';
import { OwnSample } from './own-sample.js';
import { labelledByRating } from './rating-labels.js';
import { readArrivals } from './read-arrivals.js';
import { checkStrayTime } from './stray-time.js';

type Outcome = Omit<ImportResult, 'schemaVersion' | 'task' | 'next'>;

const NOTHING = {
  changed: false,
  restored: false,
  texts: 0,
  labels: 0,
  corrections: 0,
  redated: 0,
  skips: 0,
  predictions: 0,
  moved: 0,
  classesAdded: [],
  batches: [],
  retired: [],
};

export async function runImport(input: ImportInput, context: WorkspaceContext): Promise<ImportResult> {
  if (input.drawn && (input.role || input.ratingsAsLabels))
    throw new InputError(
      'usage',
      '--drawn random makes an audit, which takes neither a role nor ratings for labels.',
      'Leave one of them out.',
    );
  const fromExport = await isExport(input.file);
  const restore = () =>
    context.workspace.jobs.run({ task: input.task, kind: 'restore', input }, context.onProgress);
  const outcome: Outcome =
    fromExport && !(await hasTask(input.task, context))
      ? { ...NOTHING, ...(await restore()), changed: true, restored: true }
      : await changeTask<Outcome>(await openTask(input.task, context), (task) =>
          importInto(task, input, fromExport),
        );
  const task = await openTask(input.task, context);
  const notes = [...outcome.notes, ...(outcome.changed && !input.defer ? await monitorNow(task) : [])];
  const next = {
    action: 'none' as const,
    message: 'See where the task stands.',
    command: commandOn(task, 'status'),
  };
  return { ...resultOn(task), ...outcome, notes, next };
}

async function importInto(
  task: Task,
  input: ImportInput,
  fromExport: boolean,
): Promise<Outcome | Unchanged<Outcome>> {
  const { role, drawn, addClasses, correct } = input;
  const owner = await findVersion(task, input.model ?? task.live);
  const version = owner.kind === 'logged' ? owner.version : undefined;
  if (input.model && !version)
    throw new InputError(
      'usage',
      `Version ${input.model} is run here, and makes its own predictions.`,
      'Add an outside model with "stilltrue model add".',
    );
  const intake = {
    ...input,
    origin: role ? ('added' as const) : ('traffic' as const),
    definesClasses: addClasses,
    needsLabels: Boolean(drawn),
  };
  const read = fromExport ? exportedArrivals(task, input.file) : readArrivals(task, input.file, intake);
  const source = input.ratingsAsLabels ? await labelledByRating(task, read) : read;

  const [before, own] = [await listBatches(task), new OwnSample()];
  const classes = addClasses || fromExport ? 'grows' : 'fixed';
  const done = await ingest(task, source, { classes, version, correct, onJoined: drawn && own.add });
  const { rows, texts, labels, corrections, skips, predictions, moved, classesAdded, notes } = done;
  const redated = correct ? done.misdated : 0;
  if (done.drawn > 0 && done.drawnWithLabel + done.logged === 0)
    throw new InputError(
      'too-little-data',
      `${source.name} is a batch with no labels in it.`,
      'Put the answers in its "label" column.',
    );
  if (done.logged > 0 && !version)
    notes.push(
      `The predictions in ${source.name} were not stored, since the live model is run here. To gate them, use "stilltrue model add".`,
    );
  const digest = [done.digest, done.logged > 0 ? version : undefined, drawn].filter(Boolean).join(' ');
  // A file that has been seen must not undo the corrections made since, but it may fill a batch drawn since.
  const isRepeat =
    (await wasImported(task, digest)) && done.answered === 0 && !(correct && redated + predictions > 0);
  if (isRepeat || (!drawn && texts + labels + skips + predictions + moved + redated === 0))
    return new Unchanged({ ...NOTHING, file: source.name, rows, notes });

  await own.save(task, 'audit');
  if (texts + redated > 0) notes.push(...(await checkStrayTime(task, source.name)));
  if (redated > 0) await touchTraffic(task);
  await remember(task, source.name, digest, done);
  const after = await listBatches(task);
  const filled = after.filter(({ answered }, at) => answered > (before[at]?.answered ?? 0));
  const retired = await retireOutdated(task);
  const counts = { rows, texts, labels, corrections, redated, skips, predictions, moved };
  return {
    ...NOTHING,
    ...counts,
    changed: true,
    file: source.name,
    classesAdded,
    batches: filled.map(summariseBatch),
    retired,
    notes,
  };
}

async function remember(task: Task, file: string, digest: string, done: Ingested): Promise<void> {
  const { texts, labels, corrections, predictions, classesAdded } = done;
  if (!(await wasImported(task, digest)))
    await insertAll(task, 'imports', [
      { digest, revision: task.stored.revision, time: task.workspace.now() },
    ]);
  for (const name of classesAdded) await record(task, 'class-added', { name });
  await record(task, 'imported', { file, texts, labels, corrections, predictions });
  if (texts + predictions + classesAdded.length > 0) await touchTraffic(task);
}
