import { Calendar, DAY, iso } from '../../base/calendar.js';
import { shown } from '../../base/shown.js';
import { count, list, percent } from '../../base/words.js';
import { closeAlerts, listAlerts, raiseAlert } from '../../store/alerts.js';
import { countsSince } from '../../store/days.js';
import { findTask } from '../../store/tasks.js';
import type { AlertKind, AlertList } from '../alerts.js';
import { thresholdOf } from '../cascade/threshold.js';
import { disagreementOf, thisWeeks } from '../items/opinions.js';
import type { WorkspaceContext } from '../operation.js';
import { labellerNames } from '../queue/labeller-id.js';
import type { TaskStatus } from '../status/status-result.js';
import { type Catalogue, openCatalogues } from '../taste/catalogue.js';
import { batchName } from '../workspace/batches.js';
import { commandOn, openTask, resultOn, type Task } from '../workspace/task.js';

/** Something that holds now. Its message never quotes a text, since it leaves the machine. */
export type Condition = [kind: AlertKind, subject: string | number, message: string];

// An episode ends only after this long without its cause, so that a figure near its bar alerts once.
const CLEAR_MS = DAY;
const FEWEST_FAILURES = 5;

/** A task or a catalogue. */
export type Alerted = Pick<Task, 'db' | 'task' | 'workspace'>;

export const alertScope = ({ db, catalogue, workspace }: Catalogue): Alerted => ({
  db,
  task: catalogue,
  workspace,
});

/** Opens an episode for each condition that has none. Returns their kinds. */
export async function raise(task: Alerted, conditions: readonly Condition[]): Promise<AlertKind[]> {
  const raised: AlertKind[] = [];
  for (const [kind, subject, message] of conditions)
    if (await raiseAlert(task, { kind, subject: String(subject), message }, task.workspace.now()))
      raised.push(kind);
  return raised;
}

/** Brings the task's episodes up to date with all that holds now. */
export async function reviewAlerts(task: Task, status: TaskStatus): Promise<AlertKind[]> {
  const conditions = [
    ...ofQuality(status),
    ...ofWork(task, status),
    ...ofLabels(status, await labellerNames(task)),
    ...(await ofServing(task)),
    ...(await ofSummaries(task)),
  ];
  const raised = await raise(
    task,
    conditions.filter((condition) => condition !== false),
  );
  await closeAlerts(task, task.workspace.now() - CLEAR_MS);
  return raised;
}

type Found = (Condition | false)[];

function ofQuality({
  verdict,
  model: { version },
  reference,
  current,
  calibration,
  versionChanges,
}: TaskStatus): Found {
  const how = current.accuracy?.basis === 'audit' ? 'is' : 'is estimated, without labels, at';
  const figures =
    current.accuracy && reference.accuracy
      ? ` Accuracy ${how} ${percent(current.accuracy.value)}, against ${percent(reference.accuracy.value)} before.`
      : '';
  return [
    verdict === 'changed' && [
      'changed',
      version,
      `The texts have changed since version ${version} was last shown to be right.${figures}`,
    ],
    verdict === 'harmed' && [
      'harmed',
      version,
      `Labels show that version ${version} has been harmed.${figures}`,
    ],
    calibration.slipped && [
      'calibration',
      version,
      `Version ${version}'s confidence no longer matches how often it is right.`,
    ],
    ...versionChanges.map(
      ({ column, value, firstSeen }): Condition => [
        'new-version',
        `${column}=${value}`,
        `The column ${column} has had a new value since ${firstSeen.slice(0, 10)}.`,
      ],
    ),
  ];
}

function ofWork(task: Task, { model, openBatches, candidate, retrain }: TaskStatus): Found {
  const isDecided = candidate?.gate === 'pass' || candidate?.gate === 'fail';
  return [
    ...openBatches.map(
      ({ batch, purpose, size }): Condition => [
        'batch',
        batch,
        `There are ${count(size, 'text')} to label in ${batchName(purpose, batch)}: ${commandOn({ ...task, workspace: NO_FLAG }, 'sample', [], { batch, out: `batch-${batch}.csv` })}`,
      ],
    ),
    model.runs !== 'built-in' &&
      retrain.decision === 'retrain' && [
        'retrain',
        model.version,
        `Your model is due for retraining, with ${count(retrain.newLabels, 'new label')}.`,
      ],
    isDecided && [
      'gate',
      `${candidate.version} ${candidate.gate}`,
      `Version ${candidate.version} has ${candidate.gate === 'pass' ? 'passed its gate, and waits to be promoted' : 'failed its gate'}.`,
    ],
  ];
}

function ofLabels(
  { labels: { agreement, disputed, drifting, shifts }, openBatches }: TaskStatus,
  nameOf: (id: string) => string,
): Found {
  const cases = disputed.map(({ id, labels }) => `${shown(id)} (${labels.join(' or ')})`);
  return [
    !!agreement?.tooLow && [
      'agreement',
      '',
      `Labellers agree too little (kappa ${agreement.kappa?.value.toFixed(2)}), so the guidelines need work. Disputed texts include ${list(cases)}; "stilltrue agreement" shows more.`,
    ],
    ...drifting.map(
      ({ kind, name, before, since }): Condition => [
        'labeller-drift',
        `${kind} ${name}`,
        `The ${kind} ${kind === 'labeller' ? nameOf(name.slice(1)) : name} has fallen from ${percent(before, 0)} to ${percent(since, 0)} on anchors.`,
      ],
    ),
    ...shifts.map(({ to, message }): Condition => ['label-shift', `${to.vendor} ${to.guideline}`, message]),
    ...openBatches.map(
      ({ overdue, purpose, batch, answered, size }): Found[number] =>
        overdue && [
          'overdue',
          batch,
          `After five working days, ${batchName(purpose, batch)} has ${answered} of its ${size} labels.`,
        ],
    ),
  ];
}

// The workspace's path is this machine's business.
const NO_FLAG = { flag: undefined };

async function ofServing(task: Task): Promise<Found> {
  const { workspace, settings, live } = task;
  const day = new Calendar(settings.timeZone).dayOf(workspace.now());
  const { calls, failures, refusals } = await countsSince(workspace.serving, task.task, day);
  const { maxError, certificate, value } = await thresholdOf(task);
  return [
    refusals > 0 && ['budget', '', "The day's budget for LLMs is spent, so doubtful texts abstain."],
    failures >= FEWEST_FAILURES &&
      2 * failures >= calls && [
        'llm-failing',
        '',
        `${failures} of today's ${count(calls, 'call')} to LLMs have failed, so those texts abstained.`,
      ],
    maxError !== null &&
      !certificate?.certified && [
        'uncertified',
        live,
        `Version ${live} is not certified at ${percent(maxError)} error. It answers from a confidence of ${value.toFixed(3)}. ${certificate?.why ?? ''}`.trim(),
      ],
  ];
}

async function ofSummaries(task: Task): Promise<Found> {
  const { spotChecks, feedback } = await disagreementOf(task);
  const waiting = (await thisWeeks(task)).filter(({ agrees }) => agrees === null);
  const week = new Calendar(task.settings.timeZone).weekOf(task.workspace.now()).name;
  return [
    waiting.length > 0 && [
      'spot-checks',
      week,
      `This week's spot checks wait: ${count(waiting.length, 'summary', 'summaries')}.`,
    ],
    spotChecks.tooHigh && [
      'disagreement',
      'spot checks',
      `Spot checks disagree with ${spotChecks.disagreed} of ${spotChecks.of} summaries.`,
    ],
    feedback.tooHigh && [
      'disagreement',
      'feedback',
      `Users pushed back on ${feedback.disagreed} of ${feedback.of} summaries.`,
    ],
  ];
}

export async function showAlerts(input: { task: string }, context: WorkspaceContext): Promise<AlertList> {
  const catalogue = (await openCatalogues(context)).find(({ name }) => name === input.task);
  const isOfTask = !catalogue || (await findTask(context.workspace.db, input.task));
  const scopes = [
    ...(isOfTask ? [await openTask(input.task, context)] : []),
    ...(catalogue ? [alertScope(catalogue)] : []),
  ];
  const alerts = (await Promise.all(scopes.map(listAlerts)))
    .flat()
    .map(({ id, kind, message, opened, closed }) => ({
      id,
      kind: kind as AlertKind,
      message,
      opened: iso(opened),
      closed: closed === null ? null : iso(closed),
    }));
  return { ...resultOn({ name: input.task }), alerts };
}
