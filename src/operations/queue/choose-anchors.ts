import { DAY } from '../../base/calendar.js';
import { hashString } from '../../stats/hash.js';
import { labelsOf } from '../../store/labels.js';
import type { Holder, Lease } from '../../store/leases.js';
import type { Task } from '../workspace/task.js';
import { examplesOf, randomKey } from '../workspace/texts.js';

export const MOST_ANCHORS = 5000;
const [VENDOR_DAYS, LABELLER_DAYS] = [30, 91];

/** Up to `most` anchors, while the holder's vendor is short of its month's or the labeller of their quarter's. */
export async function chooseAnchors(
  task: Task,
  holder: Holder,
  active: readonly Lease[],
  most: number,
): Promise<number[]> {
  const now = task.workspace.now();
  const anchors = most > 0 ? await examplesOf(task, { roles: ['anchor'] }, MOST_ANCHORS) : [];
  const answers = [
    ...(
      await labelsOf(
        task,
        anchors.map(({ stored }) => stored.number),
      )
    ).values(),
  ]
    .flat()
    .filter(({ kind }) => kind === 'check');
  const seen = [
    ...answers,
    ...active.filter(({ batch }) => batch === null).map((lease) => ({ ...lease, time: now })),
  ];
  const seenBy = (key: keyof Holder, days: number) =>
    holder[key] === null
      ? undefined
      : seen.filter((own) => own[key] === holder[key] && own.time > now - days * DAY);
  const [byLabeller, byVendor] = [seenBy('labeller', LABELLER_DAYS), seenBy('vendor', VENDOR_DAYS)];
  const quota = Math.min(anchors.length, task.settings.anchors);
  const owed = Math.max(...[byLabeller, byVendor].map((own) => (own ? quota - own.length : 0)));
  // Nobody gets an anchor twice in their period, since they would remember it.
  const known = new Set((byLabeller ?? byVendor ?? []).map(({ text }) => text));
  const order = hashString(`${holder.labeller} ${holder.vendor} ${Math.floor(now / DAY / VENDOR_DAYS)}`);
  return anchors
    .filter(({ stored }) => !known.has(stored.number))
    .map(({ id, stored }) => ({ number: stored.number, key: randomKey(id, order) }))
    .sort((a, b) => a.key - b.key)
    .slice(0, Math.max(0, Math.min(most, owed)))
    .map(({ number }) => number);
}
