import { DAY } from '../../base/calendar.js';
import { FEWEST_COMPARED } from '../../drift/compare-sides.js';
import { type Batch, listBatches } from '../../store/batches.js';
import { edgeTime } from '../../store/texts.js';
import { SLACK } from '../status/next-step.js';
import type { TaskStatus } from '../status/status-result.js';
import { isFinished, newestAudit } from '../workspace/batches.js';
import { FRESH_WINDOWS } from '../workspace/fresh-audit.js';
import type { Task } from '../workspace/task.js';
import { batchSizes } from '../workspace/task-settings.js';
import { windowOf } from '../workspace/texts.js';

/** By the texts' own times. The audit comes first, while no text has been picked for training. */
export async function dueBatches(
  task: Task,
  { verdict, current }: TaskStatus,
): Promise<('audit' | 'train')[]> {
  const [window, first, batches] = [
    await windowOf(task),
    await edgeTime(task, { origin: 'traffic' }, 'min'),
    await listBatches(task),
  ];
  if (!window || first === undefined || current.rows < FEWEST_COMPARED) return [];
  const length = window.until - window.since;
  // Batches that nobody labels must not pile up.
  const isDue = (last: Batch | undefined, every: number, patience: number) =>
    window.until - (last?.until ?? first) >= (last && !isFinished(last) ? patience : (1 - SLACK) * every);
  const audit = newestAudit(batches);
  const isFirstWanted = !audit && verdict === 'changed' && current.rows >= batchSizes(task.settings).audit;
  return [
    ...(isFirstWanted || isDue(audit, length, FRESH_WINDOWS * length) ? ['audit' as const] : []),
    ...(isDue(
      batches.findLast(({ purpose }) => purpose === 'train'),
      7 * DAY,
      length,
    )
      ? ['train' as const]
      : []),
  ];
}
