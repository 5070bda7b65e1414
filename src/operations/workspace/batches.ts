import { z } from 'zod';
import { Calendar, DAY, iso } from '../../base/calendar.js';
import { InputError } from '../../base/errors.js';
import type { Batch } from '../../store/batches.js';

import { PURPOSES, type Purpose } from '../../store/rows.js';
import type { Task } from './task.js';

// The last few rows of a batch are often never returned.
const NEARLY_ALL = 0.95;

export const isFinished = ({ answered, size }: Pick<Batch, 'answered' | 'size'>) =>
  answered >= NEARLY_ALL * size;

const NAMES = {
  audit: 'audit',
  train: 'training batch',
  pilot: 'pilot',
  shared: 'shared sample',
  relabel: 'relabelling batch',
};
export const batchName = (purpose: Purpose, number: number) =>
  purpose === 'test' ? 'the test set' : `${NAMES[purpose]} ${number}`;

/** Whether it is still open after five working days, Monday to Friday in the task's zone. */
export function isOverdue(
  { settings, workspace }: Pick<Task, 'settings' | 'workspace'>,
  batch: Pick<Batch, 'time' | 'answered' | 'size'>,
): boolean {
  // Five working days from a weekend end with the Friday; from any other day they are a week.
  const weekday = new Date(new Calendar(settings.timeZone).dayOf(batch.time)).getUTCDay();
  return !isFinished(batch) && workspace.now() > batch.time + (weekday === 0 ? 6 : 7) * DAY;
}

export const auditsAmong = (batches: readonly Batch[]) =>
  batches.filter(({ purpose }) => purpose === 'audit');

/** The newest audit in service, by the traffic that it stands for. */
export function newestAudit(batches: readonly Batch[]): Batch | undefined {
  return auditsAmong(batches)
    .filter(({ retired }) => !retired)
    .sort((a, b) => a.until - b.until || a.number - b.number)
    .at(-1);
}

export function findBatch(batches: readonly Batch[], wanted: number): Batch {
  const batch = batches.find(({ number }) => number === wanted);
  if (batch) return batch;
  throw new InputError(
    'not-found',
    `The task has no batch ${wanted}.`,
    '"stilltrue log" shows those that were drawn.',
  );
}

export const overlap = (a: Batch, b: Batch) => a.since < b.until && b.since < a.until;

export const batchSummary = z.object({
  batch: z.number(),
  purpose: z.enum(PURPOSES),
  drawn: z.string(),
  since: z.string(),
  until: z.string(),
  size: z.number(),
  answered: z.number(),
  retired: z.boolean(),
});
export type BatchSummary = z.infer<typeof batchSummary>;

export function summariseBatch({
  number,
  purpose,
  time,
  since,
  until,
  size,
  answered,
  retired,
}: Batch): BatchSummary {
  return {
    batch: number,
    purpose,
    drawn: iso(time),
    since: iso(since),
    until: iso(until),
    size,
    answered,
    retired: retired === 1,
  };
}
