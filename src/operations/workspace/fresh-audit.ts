import { DAY } from '../../base/calendar.js';
import { type Batch, listBatches } from '../../store/batches.js';
import { isFinished, newestAudit } from './batches.js';
import type { Task } from './task.js';
import { windowOf } from './texts.js';

// Labels come late, so an audit serves until it is this many windows behind the newest text.
export const FRESH_WINDOWS = 2;

export async function freshAudit(task: Task, batches: readonly Batch[]): Promise<Batch | undefined> {
  const [audit, window] = [newestAudit(batches), await windowOf(task)];
  return audit && window && window.until - audit.until <= FRESH_WINDOWS * task.settings.windowDays * DAY
    ? audit
    : undefined;
}

/** The fresh audit to read figures from: a finished one, or for want of that one that has been begun. */
export async function yardstickOf(task: Task): Promise<Batch | undefined> {
  const batches = await listBatches(task);
  return (
    (await freshAudit(task, batches.filter(isFinished))) ??
    freshAudit(
      task,
      batches.filter(({ answered }) => answered > 0),
    )
  );
}
