import { DAY, iso } from '../../base/calendar.js';
import { InputError } from '../../base/errors.js';
import { shown } from '../../base/shown.js';
import { checkToolFile, toolRecords } from '../../formats/tool-records.js';
import { checkWritable, writeRows } from '../../formats/write-rows.js';
import { listBatches } from '../../store/batches.js';
import { hasWorked, writeLabeller } from '../../store/labellers.js';
import { activeLeases, type Holder, updateLeases } from '../../store/leases.js';
import { listDisputes } from '../../store/triage.js';
import type { WorkspaceContext } from '../operation.js';
import { checkOutputs } from '../outputs.js';
import type {
  AnswerInput,
  LabellerInput,
  LeaseFileInput,
  LeaseInput,
  LeaseResult,
  QueueState,
} from '../queue.js';
import { isFinished, isOverdue, summariseBatch } from '../workspace/batches.js';
import { guidelinesOf } from '../workspace/guidelines.js';
import { record } from '../workspace/log.js';
import { changeTask, nextOn, openTask, resultOn, type Task } from '../workspace/task.js';
import { textsAt } from '../workspace/texts.js';
import { labellerNames, whoIs } from './labeller-id.js';
import { type Asking, isHeldBy, isHeldByOthers, leaseTexts } from './lease-texts.js';
import { storeAnswer } from './store-answer.js';
import { leasesFor, ticketOf } from './tickets.js';

const QUIETLY = { isQuiet: true };
const FILE_DAYS = 14;
// A vendor's month of anchors has to fit into a file or two.
const ANCHOR_SHARES = { queue: 0.1, file: 0.25 };

async function holderOf(
  task: Task,
  { labeller, vendor }: { labeller?: string; vendor?: string },
): Promise<Holder & { isPaused: boolean }> {
  const who =
    vendor && !labeller && task.caller?.role !== 'labeller' ? undefined : await whoIs(task, labeller);
  if (!who && !vendor)
    throw new InputError('usage', 'The queue needs to know who is labelling.', 'Add --labeller NAME.');
  return { labeller: who?.id ?? null, vendor: who?.vendor ?? vendor ?? null, isPaused: Boolean(who?.paused) };
}

async function take(
  opened: Task,
  input: { labeller?: string; vendor?: string },
  asking: Omit<Asking, 'holder'>,
) {
  const lease = async (task: Task): Promise<Pick<LeaseResult, 'state' | 'texts'>> => {
    const { isPaused, ...holder } = await holderOf(task, input);
    if (isPaused) return { state: 'paused', texts: [] };
    const leases = await leaseTexts(task, { ...asking, holder });
    if (leases.length === 0)
      return {
        state: (await isHeldByOthers(task, holder, asking.batch)) ? 'held-by-others' : 'finished',
        texts: [],
      };
    const texts = await textsAt(
      task,
      leases.map(({ text }) => text),
    );
    return {
      state: 'leased',
      texts: leases.map(({ number }, at) => ({ ticket: ticketOf(task, number), text: texts[at].text })),
    };
  };
  return changeTask(opened, lease, QUIETLY);
}

export async function leaseToLabeller(
  { task: name, labeller, size, batch }: LeaseInput,
  context: WorkspaceContext,
): Promise<LeaseResult> {
  const task = await openTask(name, context);
  const ms = task.settings.leaseMinutes * 60_000;
  const taken = await take(task, { labeller }, { size, batch, ms, anchorShare: ANCHOR_SHARES.queue });
  return {
    ...resultOn(task),
    ...taken,
    until: iso(task.workspace.now() + ms),
    classes: task.classes.names,
    guidelines: (await guidelinesOf(task)).version,
  };
}

export async function leaseToFile(input: LeaseFileInput, context: WorkspaceContext) {
  const { out, as, size, batch } = input;
  const task = await openTask(input.task, context);
  checkToolFile(as, out);
  await checkOutputs({ batch: out }, []);
  await checkWritable(out);
  const { state, texts } = await take(task, input, {
    size,
    batch,
    ms: FILE_DAYS * DAY,
    anchorShare: ANCHOR_SHARES.file,
  });
  const rows = texts.map(({ ticket, text }) => ({ id: ticket, text, label: '', draw: ticket }));
  if (rows.length > 0)
    await writeRows(out, as ? rows.flatMap((row) => toolRecords(as, row, task.classes.names)) : rows);
  const next = nextOn(task, {
    action: 'label',
    message: `They are held for ${FILE_DAYS} days. Import the file when it comes back.`,
    command: ['import', [as || out === '-' ? 'FILE' : out]],
  });
  return { ...resultOn(task), state, texts: rows.length, out: rows.length > 0 ? out : null, next };
}

/** An answer is stored even if its lease has run out: it was typed, and at worst it is a second opinion. */
export async function answerTicket(
  { task: name, ticket, label, tags, labeller }: AnswerInput,
  context: WorkspaceContext,
) {
  return changeTask(await openTask(name, context), async (task) => {
    const [[lease], who] = [await leasesFor(task, [ticket]), await whoIs(task, labeller)];
    if (!lease || (who && lease.labeller !== who.id && (labeller || task.caller?.role === 'labeller')))
      throw new InputError(
        'not-found',
        `There is no ticket ${shown(ticket)} of yours.`,
        'Lease texts first, and answer by their tickets.',
      );
    const stored = await storeAnswer(task, lease.text, { ...lease, name: label, tags }, lease);
    return { ...resultOn(task), ticket, label: stored };
  });
}

export async function releaseLeases(
  input: { task: string; labeller?: string; vendor?: string },
  context: WorkspaceContext,
) {
  const task = await openTask(input.task, context);
  const release = async (locked: Task) => ({
    ...resultOn(task),
    released: await releaseAll(locked, await holderOf(locked, input)),
  });
  return changeTask(task, release, QUIETLY);
}

async function releaseAll(task: Task, holder: Holder): Promise<number> {
  const leases = (await activeLeases(task, task.workspace.now())).filter(isHeldBy(holder));
  await updateLeases(
    task,
    leases.map(({ number }) => number),
    { until: 0 },
  );
  return leases.length;
}

export async function setLabeller(
  { task: name, name: who, vendor, role, state }: LabellerInput,
  context: WorkspaceContext,
) {
  return changeTask(await openTask(name, context), async (task) => {
    const before = await whoIs(task, who);
    const flag = (given: string | undefined, on: string, old: 0 | 1 = 0) =>
      given === undefined ? old : given === on ? 1 : 0;
    const now = {
      id: before?.id ?? '',
      vendor: vendor === 'none' ? null : (vendor ?? before?.vendor ?? null),
      expert: flag(role, 'expert', before?.expert),
      paused: flag(state, 'paused', before?.paused),
    };
    const isToken = (await labellerNames(task))(now.id) !== `#${now.id}`;
    if (state === 'paused' && !isToken && !(await hasWorked(task, now.id)))
      throw new InputError(
        'not-found',
        `Nobody called ${shown(who)} has labelled for this task.`,
        'Check the spelling, or use the #id that "stilltrue agreement" shows.',
      );
    await writeLabeller(task, now);
    if (now.paused) await releaseAll(task, { labeller: now.id, vendor: null });
    await record(task, 'configured', {
      did: 'Set',
      what: 'labeller',
      name: `#${now.id}${now.paused ? ', paused' : ''}`,
    });
    return {
      ...resultOn(task),
      name: who,
      id: `#${now.id}`,
      vendor: now.vendor,
      role: now.expert ? ('expert' as const) : ('labeller' as const),
      state: now.paused ? ('paused' as const) : ('active' as const),
    };
  });
}

export async function showQueue(input: { task: string }, context: WorkspaceContext): Promise<QueueState> {
  const task = await openTask(input.task, context);
  const leases = await activeLeases(task, task.workspace.now());
  const batches = (await listBatches(task))
    .filter(
      (batch) =>
        !batch.retired &&
        (!isFinished(batch) ||
          (batch.extra > 0 && batch.purpose !== 'shared' && batch.time > task.workspace.now() - 30 * DAY)),
    )
    .map((batch) => ({
      ...summariseBatch(batch),
      secondsOwed: batch.purpose === 'shared' ? 0 : batch.extra,
      leased: leases.filter((lease) => lease.batch === batch.number).length,
      overdue: isOverdue(task, batch),
    }));
  return { ...resultOn(task), batches, disputes: (await listDisputes(task)).length };
}
