import { Calendar } from '../../base/calendar.js';
import { shownList } from '../../base/shown.js';
import { count, percent, points } from '../../base/words.js';
import { aboutTexts } from '../../drift/summary.js';
import type { TaskStatus } from './status-result.js';

export type Standing = Omit<TaskStatus, 'summary' | 'next'>;

/** The status in a few plain sentences, always with the state of the last audit. */
export function summariseStatus(status: Standing): string {
  const { window, verdict, drift, strata, current } = status;
  if (!window) return 'There is no traffic yet, and there has been no audit.';
  const named = (own: typeof strata) => shownList(own.map(({ name }) => name));
  const harmed = strata.filter((stratum) => stratum.harmed);
  const estimate = current.accuracy?.basis === 'label-free' && current.accuracy;
  const shifts = status.labels.shifts.filter(({ audits }) => audits.includes(status.lastAudit?.batch ?? 0));
  const sentences = [
    verdict === 'changed' && !drift.changed
      ? `The texts have changed in ${named(strata.filter(({ changed }) => changed))}.`
      : aboutTexts(status),
    estimate &&
      `Without labels, accuracy is estimated at ${percent(estimate.value)} (${percent(estimate.low)} to ${percent(estimate.high)}).`,
    aboutAudit(status, new Calendar(window.timeZone)),
    ...shifts.map(({ message }) => message),
    shifts.length > 0 &&
      (verdict === 'harmed'
        ? 'That may be part of the fall; anchors would tell.'
        : "That is a change in the labels, and not the model's fault."),
    verdict === 'harmed' && harmed.length > 0 && `Audits confirm harm in ${named(harmed)}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function aboutAudit({ lastAudit, harm, reference }: Standing, calendar: Calendar): string {
  if (!lastAudit)
    return 'No audit has scored this version, and only labels can show whether it is still right.';
  const { batch, provisional, labelled, drawn, time, ageDays, accuracy } = lastAudit;
  const labels = provisional
    ? `provisional, with ${labelled.toLocaleString('en')} of ${count(drawn, 'label')}`
    : count(labelled, 'label');
  const age = ageDays > 0 ? `, ${count(ageDays, 'day')} before the newest` : '';
  const found = `Audit ${batch} (${labels}, on texts up to ${calendar.dayOf(Date.parse(time ?? ''))}${age}) puts accuracy at ${percent(accuracy.value)}`;
  if (reference.name === `audit ${batch}`) return `${found}, and is what later audits will be held to.`;
  if (!reference.accuracy) return `${found}.`;
  const meaning =
    harm.harmed === null ? 'neither confirm nor rule out' : harm.harmed ? 'confirm' : 'rule out';
  return `${found}, against ${percent(reference.accuracy.value)} on ${reference.name}. The labels ${meaning} a fall of over ${points(harm.tolerance)}.`;
}
