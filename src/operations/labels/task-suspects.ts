import { chooseEncoder } from '../../classifier/choose-encoder.js';
import { MOST_TRAINED } from '../../classifier/train-model.js';
import { rulingAmong } from '../../labelling/settle-labels.js';
import { labelsOf } from '../../store/labels.js';
import { replaceFor } from '../../store/triage.js';
import type { SuspectsInput } from '../agreement.js';
import type { WorkspaceContext } from '../operation.js';
import { changeTask, openTask, resultOn } from '../workspace/task.js';
import { examplesOf } from '../workspace/texts.js';
import { findWrongLabels } from './find-wrong-labels.js';

/** Of the training set only. Mending just the audit labels that a model doubts would flatter it. */
export async function findSuspects({ task: name, top, send = 0 }: SuspectsInput, context: WorkspaceContext) {
  const task = await openTask(name, context);
  const { stored, workspace, onProgress } = task;
  const [texts, notes] = [await examplesOf(task, { roles: ['train'] }, MOST_TRAINED), [] as string[]];
  const encoder =
    top > 0
      ? await chooseEncoder(stored.encoder ?? undefined, [texts], {
          notes,
          onProgress,
          open: workspace.encoder,
        })
      : undefined;
  const found = await findWrongLabels(texts, {
    top: top && texts.length,
    seed: stored.seed,
    encoder,
    onProgress,
  });
  const numbers = new Map(texts.map(({ id, stored }) => [id, stored.number]));
  const labels = await labelsOf(task, [...numbers.values()]);
  // An expert has had the last word on these.
  const suspects = found.suspects
    .filter(({ id }) => rulingAmong(labels.get(numbers.get(id) ?? 0) ?? []) === undefined)
    .slice(0, Math.max(top, send));
  const sent = suspects.slice(0, send).map(({ id }) => numbers.get(id) ?? 0);
  if (sent.length > 0)
    await changeTask(
      task,
      (locked) =>
        replaceFor(
          locked,
          'disputes',
          sent,
          sent.map((text) => ({ text, reason: 'suspect' as const })),
        ),
      { isQuiet: true },
    );
  return { ...resultOn(task, notes), ...found, suspects, sent: sent.length };
}
