import { DAY } from '../../base/calendar.js';
import { count } from '../../base/words.js';
import { FEWEST_COMPARED } from '../../drift/compare-sides.js';
import type { Span } from '../../store/texts.js';
import { isFinished, newestAudit } from '../workspace/batches.js';
import { afterGate, draw, fillIn, type Routine, type Step } from '../workspace/steps.js';
import { batchSizes, MOST_DRAWN } from '../workspace/task-settings.js';
import type { Version } from '../workspace/versions.js';
import type { Standing } from './summarise-status.js';

interface State extends Routine {
  candidate?: Version;
  window: Span;
}

const WEEK = 7 * DAY;
// Of the window. Months differ in length, and nobody imports on the hour.
export const SLACK = 0.1;

/** The one thing that is most worth doing now: finish what is begun, then train, retrain and audit. */
export function nextStep(
  status: Standing,
  { window, ...rest }: Omit<State, 'window'> & { window?: Span },
): Step {
  const { current, verdict, model } = status;
  if (!window || (verdict === 'too-little-data' && current.rows < FEWEST_COMPARED)) {
    const what = model.kind === 'logged' ? ", with your model's predictions" : '';
    const message = window
      ? `Import at least ${count(FEWEST_COMPARED - current.rows, 'more text')}${what}, or widen --window-days.`
      : `Import today's texts${what}.`;
    return { action: 'collect', message, command: ['import', ['FILE']] };
  }
  const state = { ...rest, window };
  const { batches, candidate } = state;
  const newest = newestAudit(batches);
  const gate =
    candidate?.gate?.live === model.version && candidate.gate.audit?.batch === newest?.number
      ? candidate.gate
      : undefined;
  const gated = candidate && afterGate(state, { ...candidate, gate });
  if (gated?.action === 'promote') return gated;

  const overdue = window.since - (newest?.until ?? Number.NEGATIVE_INFINITY);
  if (!newest || overdue > -SLACK * (window.until - window.since)) {
    // A candidate lets the audit favour the texts on which it differs, but that is worth only a short wait.
    const first =
      overdue < WEEK && model.runs === 'built-in' && (training(status, state) ?? retraining(status, state));
    return first || auditing(status, state);
  }
  if (!isFinished(newest)) return fillIn(newest);
  if (
    candidate &&
    (!gate || (gate.verdict !== 'fail' && gate.audit?.pending !== newest.size - newest.answered))
  )
    return {
      action: 'gate',
      message: `Gate version ${candidate.version} on audit ${newest.number}.`,
      command: ['gate', [candidate.version]],
    };
  const rested: Step = {
    action: 'none',
    message: 'Nothing to do now. Import the next texts when they come.',
    command: null,
  };
  return gated ?? training(status, state) ?? retraining(status, state) ?? rested;
}

function auditing({ verdict, current }: Standing, state: State): Step {
  const why =
    verdict === 'changed'
      ? 'to find out whether the change has done harm'
      : 'to be sure: a word that flips its meaning is invisible without labels';
  const size = Math.min(batchSizes(state.settings).audit, current.rows);
  return draw(state, 'audit', `Audit up to ${count(size, 'text')} ${why}.`);
}

function training({ retrain }: Standing, state: State): Step | undefined {
  const { batches, settings, window } = state;
  const last = batches.findLast(({ purpose }) => purpose === 'train');
  const weeks = (window.until - Math.max(window.since, last?.until ?? window.since)) / WEEK;
  if (last && weeks < 1 - SLACK) return isFinished(last) ? undefined : fillIn(last);
  const weekly = batchSizes(settings).train;
  // A budget is for the month, however seldom the texts are imported.
  const size =
    settings.budget && last && weeks >= 1.5 ? Math.min(MOST_DRAWN, Math.floor(weekly * weeks)) : undefined;
  const why =
    retrain.decision === 'label' ? `${reasonsFor(retrain)} There are no new labels to learn from. ` : '';
  return draw(state, 'train', `${why}Label a training batch of ${count(size ?? weekly, 'text')}.`, size);
}

function retraining({ retrain, model, corpus }: Standing, { name }: State): Step | undefined {
  const [why, byHand] = [reasonsFor(retrain), model.kind === 'logged'];
  if (retrain.decision === 'recalibrate')
    return {
      action: 'retrain',
      message: `${why} Recalibrate${byHand ? ' your model' : ''}; its predictions need not change.`,
      command: byHand ? null : ['retrain'],
    };
  if (retrain.decision !== 'retrain') return undefined;
  return model.runs !== 'built-in'
    ? {
        action: 'retrain',
        message: `${why} Retrain your model on the training set, then gate it with "stilltrue model add".`,
        command: ['export', [], { only: 'train', out: `${name}-training-set-${corpus.train}.csv` }],
      }
    : {
        action: 'retrain',
        message: `${why} Retrain, with ${count(retrain.newLabels, 'new label')}.`,
        command: ['retrain'],
      };
}

const reasonsFor = ({ reasons }: Standing['retrain']) => reasons.map(({ message }) => message).join(' ');
