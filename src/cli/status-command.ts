import { printable, shownList } from '../base/shown.js';
import { count, excerpt, list, percent } from '../base/words.js';
import { ABOVE_CEILING, agreementLine } from '../labelling/agreement-result.js';
import type { TaskStatus } from '../operations/status/status-result.js';
import { statusOperation, type WorkspaceStatus } from '../operations/status.js';
import { batchName } from '../operations/workspace/batches.js';
import { changesBlock } from './changes.js';
import { EXIT, presentation } from './command.js';
import { blocks, figure, nextBlock, paragraph, section, styled, table } from './terminal.js';
import { exitCodeOn, failOn, qualityBlock, verdictBlock } from './verdict.js';

const [MOST_STRATA, MOST_WEEKS, MOST_AUDITS] = [10, 8, 6];

export const statusCommand = presentation({
  operation: statusOperation,
  examples: ['', 'reviews', 'reviews --fail-on harmed'],
  options: [failOn()],
  present: (result) => ('tasks' in result ? overview(result) : inFull(result)),
  exitCode(result, flags) {
    const codes = ('tasks' in result ? result.tasks : [result]).map((task) => exitCodeOn(task, flags.failOn));
    return codes.includes(EXIT.saidNo) ? EXIT.saidNo : Math.max(EXIT.ran, ...codes);
  },
});

function overview({ tasks }: WorkspaceStatus): string {
  if (tasks.length === 0)
    return nextBlock({
      message: 'The workspace has no task. Make one.',
      command: 'stilltrue init TASK --from FILE',
    });
  if (tasks.length === 1) return inFull(tasks[0]);
  const rows = tasks.map(({ task, verdict, model, current, lastAudit, next }) => [
    task,
    verdict.replaceAll('-', ' '),
    String(model.version),
    figure(current.accuracy),
    lastAudit ? `${count(lastAudit.ageDays, 'day')} old` : 'none',
    next.action === 'none' ? '' : next.action,
  ]);
  return table([['task', 'verdict', 'version', 'accuracy (95%)', 'last audit', 'next'], ...rows]);
}

function inFull(status: TaskStatus): string {
  const { current, lastAudit, labelFree, drift, next } = status;
  const beside =
    lastAudit && current.accuracy?.basis === 'audit'
      ? [
          ['', '', figure(lastAudit.plainAccuracy), figure(lastAudit.plainMacroF1), 'its labels alone'],
          ...(labelFree
            ? [['', '', figure(labelFree.accuracy), figure(labelFree.macroF1), 'no labels: an early warning']]
            : []),
        ]
      : [];
  return blocks(
    verdictBlock(status),
    qualityBlock(status, beside),
    changesBlock(drift),
    signals(status),
    strata(status),
    weeks(status),
    audits(status),
    nextBlock(next),
  );
}

function signals({
  calibration,
  ratings,
  versionChanges,
  strata,
  drift,
  retrain,
  candidate,
  window,
  labels,
  lastAudit,
  openBatches,
}: TaskStatus): string | false {
  const { baseline, current, slipped } = calibration;
  const warn = (is: boolean, word: string) => (is ? ` ${word}` : '');
  const decisions = {
    retrain: 'Yes.',
    recalibrate: 'No, but recalibrate.',
    label: 'Yes, once there are new labels.',
    wait:
      candidate && candidate.gate !== 'fail'
        ? `Done: version ${candidate.version} is the candidate.`
        : 'Not yet.',
  };
  const lines = [
    baseline &&
      current && [
        'Calibration',
        `Its error is ${current.error.toFixed(3)}, against ${baseline.error.toFixed(3)} before.${warn(slipped, 'It has slipped.')}`,
      ],
    ratings && [
      'Ratings',
      `${percent(ratings.current.value, 1)} of clear ratings contradict the prediction${ratings.reference ? `, against ${percent(ratings.reference.value, 1)} before` : ''}.${warn(ratings.rising, 'That is a credible rise.')}`,
    ],
    ...strata.flatMap(({ name, rising }) =>
      drift.changed || rising.length === 0
        ? []
        : [['Rising', `In ${printable(name)}: ${shownList(rising)}.`]],
    ),
    ...versionChanges.map(({ column, value, firstSeen, share }) => [
      'New version',
      printable(
        `${column} is "${value}" since ${firstSeen.slice(0, 10)}, in ${percent(share)} of the texts.`,
      ),
    ]),
    labels.agreement && [
      'Agreement',
      `${agreementLine(labels.agreement)}${warn(labels.aboveCeiling, ABOVE_CEILING)}`,
    ],
    ...labels.shifts.flatMap(({ message, audits }) =>
      audits.includes(lastAudit?.batch ?? 0) ? [] : [['Label shift', message]],
    ),
    ...labels.drifting.map(({ kind, name, before, since }) => [
      'Drifting',
      printable(
        `The ${kind} ${name} has fallen from ${percent(before, 0)} to ${percent(since, 0)} on anchors.`,
      ),
    ]),
    ...openBatches
      .filter(({ overdue }) => overdue)
      .map(({ purpose, batch, answered, size }) => [
        'Overdue',
        `After five working days, ${batchName(purpose, batch)} has ${answered} of its ${size} labels.`,
      ]),
    ['Retrain?', [decisions[retrain.decision], ...retrain.reasons.map(({ message }) => message)].join(' ')],
  ].filter((line) => Array.isArray(line));
  return (
    window !== null &&
    [
      styled('bold', 'Signals'),
      ...lines.map(([name, text]) => `  ${name.padEnd(13)}${paragraph(text, ' '.repeat(15)).trimStart()}`),
    ].join('\n')
  );
}

function strata(status: TaskStatus): string | false {
  const flagsOf = ({ isNew, changed, harmed }: TaskStatus['strata'][number]) =>
    Object.entries({ new: isNew, changed, harmed }).flatMap(([word, is]) => (is ? word : []));
  const shown = status.strata.filter(
    (stratum, at) => flagsOf(stratum).length > 0 || (at < MOST_STRATA && stratum.share >= 0.02),
  );
  const rows = shown
    .toSorted((a, b) => a.name.split('=')[0].localeCompare(b.name.split('=')[0], 'en'))
    .map((stratum) => [
      excerpt(stratum.name, 26),
      `${percent(stratum.referenceShare, 0).padStart(4)} → ${percent(stratum.share, 0).padStart(4)}`,
      figure(stratum.estimate),
      figure(stratum.audited && stratum.audited.labelled >= 10 ? stratum.audited.accuracy : null),
      list(flagsOf(stratum)),
    ]);
  return (
    rows.length > 0 &&
    section('Accuracy by stratum', [['', 'share', 'without labels', 'audited', ''], ...rows])
  );
}

function weeks({ weeks, window }: TaskStatus): string | false {
  const rows = weeks
    .slice(-MOST_WEEKS)
    .map((week) => [
      week.week,
      week.texts.toLocaleString('en'),
      String(week.version),
      figure(week.estimate),
      figure(week.audited?.accuracy ?? null),
      week.changed ? 'changed' : '',
    ]);
  return (
    rows.length > 1 &&
    section(`Accuracy by week (${window?.timeZone})`, [
      ['from', 'texts', 'version', 'without labels', 'audited', ''],
      ...rows,
    ])
  );
}

function audits(status: TaskStatus): string | false {
  const shown = status.audits.filter(
    ({ purpose }, at, all) => purpose === 'test' || at >= all.length - MOST_AUDITS,
  );
  const rows = shown.map(
    ({ purpose, batch, until, version, audited, answered, size, provisional, retired }) => [
      purpose === 'test' ? 'test set' : `audit ${batch}`,
      purpose === 'test' ? '' : until.slice(0, 10),
      String(version),
      figure(audited?.accuracy ?? null),
      figure(audited?.macroF1 ?? null),
      provisional ? `provisional: ${answered} of ${size}` : retired ? 'retired' : '',
    ],
  );
  return (
    rows.length > 0 &&
    section('Audits', [['', 'up to', 'version', 'accuracy (95%)', 'macro-F1 (95%)', ''], ...rows])
  );
}
