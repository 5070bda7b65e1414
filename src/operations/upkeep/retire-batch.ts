import { InputError } from '../../base/errors.js';
import { listBatches, retireBatch } from '../../store/batches.js';
import { fillRegressionSet } from '../../store/triage.js';
import type { WorkspaceContext } from '../operation.js';
import { auditsAmong, findBatch, isFinished, newestAudit, summariseBatch } from '../workspace/batches.js';
import { record } from '../workspace/log.js';
import { changeTask, openTask, resultOn, type Task } from '../workspace/task.js';

export async function retire(input: { task: string; batch?: number }, context: WorkspaceContext) {
  return changeTask(await openTask(input.task, context), async (task) => {
    const batches = await listBatches(task);
    const batch = input.batch
      ? findBatch(batches, input.batch)
      : batches.find(({ purpose }) => purpose === 'test');
    if (!batch) throw new InputError('not-found', 'The task has no test set.', "Give an audit's number.");
    if (batch.purpose !== 'audit' && batch.purpose !== 'test')
      throw new InputError('usage', `Batch ${batch.number} is no audit.`, "Give an audit's number.");
    if (batch === newestAudit(batches.filter(isFinished)))
      throw new InputError(
        'conflict',
        `Audit ${batch.number} is the yardstick.`,
        'Draw and label a newer one first.',
      );
    if (!batch.retired) await retireOne(task, batch.number);
    return { ...resultOn(task), ...summariseBatch({ ...batch, retired: 1 }) };
  });
}

/** An audit retires by itself once a finished one stands for later traffic. Returns those that did. */
export async function retireOutdated(task: Task): Promise<number[]> {
  const batches = await listBatches(task);
  const newest = newestAudit(batches.filter(isFinished));
  const outdated = auditsAmong(batches).filter(
    ({ retired, until }) => !retired && newest && until <= newest.since,
  );
  for (const { number } of outdated) await retireOne(task, number);
  return outdated.map(({ number }) => number);
}

async function retireOne(task: Task, batch: number): Promise<void> {
  await retireBatch(task, batch);
  await fillRegressionSet(task);
  await record(task, 'retired', { batch });
}
