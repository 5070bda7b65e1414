import { InputError } from '../../base/errors.js';
import { loadModel, type Model } from '../../classifier/model.js';
import { modelFromBytes, modelToBytes } from '../../classifier/model-file.js';
import { writeFileSafely } from '../../formats/write-file.js';
import { modelFile } from '../../store/models.js';
import type { WorkspaceContext } from '../operation.js';
import { checkOutputs } from '../outputs.js';
import { openTask, resultOn, type Task } from '../workspace/task.js';
import { findVersion } from '../workspace/versions.js';

export async function saveModel(
  input: { task: string; version?: number; out: string },
  context: WorkspaceContext,
) {
  const task = await openTask(input.task, context);
  const { version = task.live, out } = input;
  await checkOutputs({ model: out }, []);
  const { file, notes } = await versionFile(task, version);
  await writeFileSafely(out, file);
  return { ...resultOn(task, notes), version, out };
}

export async function loadVersion(
  input: { task: string; version?: number },
  context: WorkspaceContext,
): Promise<Model> {
  const task = await openTask(input.task, context);
  return loadModel((await versionFile(task, input.version ?? task.live)).file, context);
}

/** A built-in version's file, with its classes under their present names. */
async function versionFile(task: Task, version: number): Promise<{ file: Uint8Array; notes: string[] }> {
  if ((await findVersion(task, version)).kind !== 'built-in')
    throw new InputError(
      'usage',
      `Version ${version} is an outside model, so it has no file here.`,
      'Name a built-in version.',
    );
  const { classes } = task;
  const data = modelFromBytes(await modelFile(task, version));
  const renamed = (name: string) => classes.records[classes.numberOf(name) ?? -1]?.name ?? name;
  const { summary } = data;
  const file = modelToBytes({
    ...data,
    classes: data.classes.map(renamed),
    summary: {
      ...summary,
      classes: summary.classes.map((own) => ({ ...own, name: renamed(own.name) })),
      needExamples: summary.needExamples.map(renamed),
    },
  });
  const predatesMerge = data.classes.some((name) => !classes.names.includes(renamed(name)));
  return {
    file,
    notes: predatesMerge
      ? [
          `Version ${version} still predicts a class that has been merged since. Retrain for one that does not.`,
        ]
      : [],
  };
}
