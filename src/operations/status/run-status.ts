import { DAY, iso } from '../../base/calendar.js';
import { count } from '../../base/words.js';
import { lastNumber } from '../../store/bulk.js';
import { readSnapshot, type Snapshot } from '../../store/snapshots.js';
import { touchTraffic } from '../../store/tasks.js';
import type { WorkspaceContext } from '../operation.js';
import type { WorkspaceStatus } from '../status.js';
import { isOverdue } from '../workspace/batches.js';
import type { Step } from '../workspace/steps.js';
import { changeTask, nextOn, openTask, openTasks, reopen, type Task } from '../workspace/task.js';
import type { TaskStatus } from './status-result.js';

/** Raise this when a snapshot's shape or method changes, and stored ones will be worked out again. */
export const SNAPSHOT_VERSION = 2;

export type StoredStatus = Omit<TaskStatus, 'next'> & { next: Step; seen: { text: number; time: number } };

// Served texts are looked at once they are this share of the window, or have waited this long.
const [UNSEEN_SHARE, UNSEEN_MS] = [0.1, 3_600_000];

export const statusBasis = ({ stored }: Task) => `${SNAPSHOT_VERSION} ${stored.revision}`;

export async function runStatus(
  name: string | undefined,
  context: WorkspaceContext,
): Promise<TaskStatus | WorkspaceStatus> {
  if (name !== undefined) return statusOf(await openTask(name, context));
  const tasks: TaskStatus[] = [];
  for (const task of await openTasks(context)) tasks.push(await statusOf(task));
  return { schemaVersion: 1, tasks, notes: [] };
}

/** What was last worked out for each task, however long ago. */
export async function storedStatuses(context: WorkspaceContext) {
  const read = async (task: Task) => ({
    task: task.name,
    live: task.live,
    status: (await readSnapshot<StoredStatus>(task, 'status'))?.body,
  });
  return Promise.all((await openTasks(context)).map(read));
}

/** One read, unless the task has changed since it was last monitored. */
export async function statusOf(opened: Task): Promise<TaskStatus> {
  const stored = await readSnapshot<StoredStatus>(opened, 'status');
  const task = await withServed(opened, stored);
  const { name, workspace, onProgress } = task;
  const { seen, ...status } =
    stored?.basis === statusBasis(task)
      ? stored.body
      : await workspace.jobs.run({ task: name, kind: 'monitor', input: { task: name } }, onProgress);

  const idle = status.window ? (workspace.now() - Date.parse(status.window.until)) / DAY : 0;
  const stale =
    idle > task.settings.windowDays
      ? [`The newest text is ${count(Math.floor(idle), 'day')} old, and the window ends with it.`]
      : [];
  const unseen = (await lastNumber(task, 'texts')) - seen.text;
  const waiting =
    unseen > 0
      ? [
          `It leaves out ${count(unseen, 'text')} served since ${iso(seen.time).slice(11, 16)} UTC. It is worked out again within the hour, or when the window has grown by a tenth.`,
        ]
      : [];
  const openBatches = status.openBatches.map((batch) => ({
    ...batch,
    overdue: isOverdue(task, { ...batch, time: Date.parse(batch.drawn) }),
  }));
  return {
    ...status,
    openBatches,
    notes: [...status.notes, ...stale, ...waiting],
    next: nextOn(task, status.next),
  };
}

/** Marks the traffic as due for another look, if enough has been served since the last. */
async function withServed(task: Task, stored?: Snapshot<StoredStatus>): Promise<Task> {
  if (!stored?.basis.startsWith(`${SNAPSHOT_VERSION} `)) return task;
  const { seen, current } = stored.body;
  const unseen = (await lastNumber(task, 'texts')) - seen.text;
  if (unseen === 0 || (unseen < UNSEEN_SHARE * current.rows && task.workspace.now() - seen.time < UNSEEN_MS))
    return task;
  await changeTask(task, touchTraffic);
  return reopen(task);
}
