import { InputError } from '../../base/errors.js';
import { count } from '../../base/words.js';
import type { RowInput } from '../../formats/open-rows.js';
import { lastNumber } from '../../store/bulk.js';
import { touchTraffic } from '../../store/tasks.js';
import { ingest } from '../import/ingest.js';
import { readArrivals } from '../import/read-arrivals.js';
import type { AddModelInput, AddModelResult } from '../model.js';
import type { WorkspaceContext } from '../operation.js';
import { corpusOf } from '../workspace/corpus.js';
import { record } from '../workspace/log.js';
import { changeTask, nextOn, openTask, resultOn, type Task, Unchanged } from '../workspace/task.js';
import { windowOf } from '../workspace/texts.js';
import { addVersion, listVersions, type NewVersion } from '../workspace/versions.js';
import { readGivenModel, versionOf } from './given-model.js';

export async function addModel(input: AddModelInput, context: WorkspaceContext): Promise<AddModelResult> {
  const opened = await openTask(input.task, context);
  const given = await readGivenModel(input.source, input, context);
  return changeTask(opened, async (task) => {
    const { fresh, predictions, notes } = given
      ? { fresh: await versionOf(task, given, input), predictions: 0, notes: [] }
      : await versionFromLog(task, input);
    const result = (version: number, isNew: boolean): AddModelResult => ({
      ...resultOn(task, notes),
      version,
      kind: given?.kind ?? 'logged',
      isNew,
      predictions,
      next: nextOn(task, {
        action: 'gate',
        message: 'Compare it with the live version.',
        command: ['gate', [version]],
      }),
    });
    const same = (await listVersions(task)).find(
      ({ provenance }) => provenance.digest === fresh.provenance.digest,
    );
    if (same && given?.connection) {
      await touchTraffic(task);
      return result(same.version, false);
    }
    if (same) return new Unchanged(result(same.version, false));
    if (input.addClasses) await touchTraffic(task);
    const provenance = { ...fresh.provenance, trafficUntil: (await windowOf(task))?.until ?? null };
    return result(await addVersion(task, { ...fresh, provenance }), true);
  });
}

async function versionFromLog(task: Task, input: AddModelInput) {
  const source = readArrivals(task, input.source as RowInput, {
    ...input,
    labelColumn: 'none',
    origin: 'added',
  });
  const version = (await lastNumber(task, 'models')) + 1;
  const done = await ingest(task, source, {
    classes: input.addClasses ? 'grows' : 'fixed',
    version,
    predictionsOnly: true,
  });
  const { rows, joined, predictions, notes, digest } = done;
  if (joined === 0)
    throw new InputError(
      'not-found',
      `No row of ${source.name} is a text of this task.`,
      'Keep the ids from "stilltrue export --only gate", or name their column with --id-column.',
    );
  if (predictions === 0)
    throw new InputError(
      'missing-column',
      `${source.name} has no predictions.`,
      'Name their column with --prediction-column.',
    );
  if (joined < rows)
    notes.push(
      `Left out ${count(rows - joined, 'row')} of ${source.name}, for texts that the task does not have.`,
    );
  for (const name of done.classesAdded) await record(task, 'class-added', { name });
  const fresh: NewVersion = {
    trained: (await corpusOf(task)).texts,
    provenance: { origin: 'predictions', source: input.name ?? `predictions in ${source.name}`, digest },
  };
  return { fresh, predictions, notes };
}
