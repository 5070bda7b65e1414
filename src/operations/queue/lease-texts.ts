import { DAY } from '../../base/calendar.js';
import { type Batch, listBatches } from '../../store/batches.js';
import { insertAll, lastNumber } from '../../store/bulk.js';
import { activeLeases, type Holder, type Lease, updateLeases, wantedFrom } from '../../store/leases.js';
import { findBatch, isFinished } from '../workspace/batches.js';
import type { Task } from '../workspace/task.js';
import { randomKey } from '../workspace/texts.js';
import { chooseAnchors } from './choose-anchors.js';

export interface Asking {
  holder: Holder;
  size: number;
  /** How long the texts are held. */
  ms: number;
  /** The most anchors for each other text. */
  anchorShare: number;
  batch?: number;
}

// A second opinion on a batch that was finished long ago would be of other guidelines.
const SECOND_OPINION_DAYS = 30;
const URGENCY = ['pilot', 'audit', 'relabel', 'shared', 'train'];

export const isHeldBy = (holder: Holder) => (lease: Lease) =>
  lease.labeller === holder.labeller && (holder.labeller !== null || lease.vendor === holder.vendor);

async function openBatches(task: Task, named?: number): Promise<Batch[]> {
  const batches = await listBatches(task);
  if (named) return [findBatch(batches, named)];
  return batches
    .filter(
      (batch) =>
        !batch.retired &&
        batch.purpose !== 'test' &&
        (!isFinished(batch) || batch.time > task.workspace.now() - SECOND_OPINION_DAYS * DAY),
    )
    .sort((a, b) => URGENCY.indexOf(a.purpose) - URGENCY.indexOf(b.purpose) || a.number - b.number);
}

/** What the holder has already, renewed, and then more. To be called inside `changeTask`, which makes it atomic. */
export async function leaseTexts(
  task: Task,
  { holder, size, ms, anchorShare, batch }: Asking,
): Promise<Lease[]> {
  const now = task.workspace.now();
  const own = (await activeLeases(task, now))
    .filter(isHeldBy(holder))
    .filter((lease) => !batch || lease.batch === null || lease.batch === batch)
    .slice(0, size);
  await updateLeases(
    task,
    own.filter(({ until }) => until < now + ms).map(({ number }) => number),
    { until: now + ms },
  );
  const leases = [...own];
  for (const from of await openBatches(task, batch)) {
    const texts =
      leases.length < size ? await wantedFrom(task, from, holder, { limit: size - leases.length, now }) : [];
    if (texts.length === 0) continue;
    const last = await lastNumber(task, 'leases');
    const isAnchorNext = texts.map((_, at) => randomKey(task.stored.secret, last + at) < anchorShare);
    const anchors = await chooseAnchors(
      task,
      holder,
      await activeLeases(task, now),
      isAnchorNext.filter(Boolean).length,
    );
    const spread = isAnchorNext.flatMap((is, at) => (is ? at : []));
    // With fewer anchors than places for them, they are spread over the whole.
    const places = new Map(
      anchors.map((text, at) => [spread[Math.floor((at * spread.length) / anchors.length)], text]),
    );
    const mixed = texts.flatMap((text, at) => [
      ...[places.get(at) ?? []].flat().map((anchor) => ({ text: anchor, batch: null })),
      { text, batch: from.number },
    ]);
    const fresh = mixed
      .slice(0, size - leases.length)
      .map((place, at): Lease => ({ ...place, ...holder, number: last + at + 1, until: now + ms, done: 0 }));
    await insertAll(task, 'leases', fresh);
    leases.push(...fresh);
  }
  return leases;
}

/** Whether there would be work for the holder if others' leases ran out. */
export async function isHeldByOthers(task: Task, holder: Holder, batch?: number): Promise<boolean> {
  for (const from of await openBatches(task, batch))
    if ((await wantedFrom(task, from, holder, { limit: 1, now: Number.MAX_SAFE_INTEGER })).length > 0)
      return true;
  return false;
}
