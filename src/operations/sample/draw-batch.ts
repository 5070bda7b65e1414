import { InputError } from '../../base/errors.js';
import { printable } from '../../base/shown.js';
import { count } from '../../base/words.js';
import { addBatch, type Batch, listBatches, membersOf, type NewMember } from '../../store/batches.js';
import type { Purpose } from '../../store/rows.js';
import { findTexts, type Span, updateTexts } from '../../store/texts.js';
import { newestAudit } from '../workspace/batches.js';
import { record } from '../workspace/log.js';
import { changeTask, commandOn, type Task } from '../workspace/task.js';
import { randomKey, windowOf } from '../workspace/texts.js';
import { chooseAudit } from './choose-audit.js';
import { chooseAtRandom, chooseRelabelling } from './choose-check.js';
import { chooseTraining } from './choose-training.js';

export interface BatchOrder {
  purpose: Exclude<Purpose, 'test'>;
  size: number;
  seed: number;
  /** For a relabelling batch: whose mistakes. */
  version?: number;
  class?: string;
  like: string[];
}

export interface Chosen {
  span: Span;
  design: Record<string, unknown> | null;
  members: NewMember[];
  /** Why there may be fewer than were asked for. */
  limit: string;
}

// More vendors than a task will ever compare.
const EVERY_VENDOR = 99;

async function choose(task: Task, order: BatchOrder, batches: readonly Batch[]): Promise<Chosen> {
  if (order.purpose === 'relabel') return chooseRelabelling(task, order);
  if (order.purpose === 'pilot' || order.purpose === 'shared') return chooseAtRandom(task, order);
  const window = await windowOf(task);
  if (window) return (order.purpose === 'audit' ? chooseAudit : chooseTraining)(task, order, window, batches);
  throw new InputError(
    'too-little-data',
    `${printable(task.name)} has no traffic to draw from.`,
    `Add some with "${commandOn(task, 'import', ['FILE'])}".`,
  );
}

/** Marks the texts that go to more than one labeller. */
function withExtras(
  { settings }: Task,
  { purpose, seed }: BatchOrder,
  members: readonly NewMember[],
): NewMember[] {
  const waiting = members
    .filter(({ answered }) => !answered)
    .sort((a, b) => randomKey(`${a.text}`, seed) - randomKey(`${b.text}`, seed));
  const share = { audit: settings.overlap, train: settings.overlap, pilot: 1, shared: 1, relabel: 0 }[
    purpose
  ];
  const doubled = new Set(waiting.slice(0, Math.round(share * waiting.length)));
  return members.map((member) => ({
    ...member,
    extra: !doubled.has(member) ? 0 : purpose === 'shared' ? EVERY_VENDOR : 1,
  }));
}

/** Chooses a batch's texts, and gives them their role. */
export async function drawBatch(task: Task, order: BatchOrder): Promise<{ number: number; notes: string[] }> {
  const { purpose, size } = order;

  const batches = await listBatches(task);

  const { span, design, members, limit } = await choose(task, order, batches);
  if (members.length === 0)
    throw new InputError('too-little-data', `There are no texts left to draw. ${limit}`, 'Import more.');
  const notes =
    members.length < size ? [`There were only ${count(members.length, 'text')} to draw. ${limit}`] : [];

  const numbers = members.map(({ text }) => text);
  const last = purpose === 'audit' ? newestAudit(batches) : undefined;
  const earlier = new Set(
    last?.size === members.length && last.until === span.until
      ? (await membersOf(task, last.number)).map(({ text }) => text)
      : [],
  );
  if (last && numbers.every((text) => earlier.has(text)))
    return {
      number: last.number,
      notes: [...notes, `Nothing has changed since audit ${last.number} was drawn, so this is that one.`],
    };

  const number = await changeTask(task, async (task) => {
    const { since, until } = span;
    const batch = await addBatch(
      task,
      { purpose, time: task.workspace.now(), since, until, version: task.live, design },
      withExtras(task, order, members),
    );
    const free = (await findTexts(task, 'number', numbers)).filter(
      ({ role }) => role === null || role === 'train',
    );
    await updateTexts(
      task,
      free.map((text) => text.number),
      { role: purpose === 'audit' || purpose === 'relabel' ? 'audit' : 'train' },
    );
    await record(task, 'drawn', { batch, purpose, size: members.length });
    return batch;
  });
  return { number, notes };
}
