import { printable } from '../base/shown.js';
import { count } from '../base/words.js';
import type { CheckResult, Next } from './check-result.js';
import { FEWEST_COMPARED } from './compare-sides.js';
import { type Findings, looksWorse, summarise } from './summary.js';

/** Commands for the steps that may come next; null where the input is in no file. */
export interface FollowUps {
  draw(size: number): string | null;
  audit(): string | null;
  retrain(): string | null;
}

const FIRST_AUDIT = 200;
const LARGEST_ADVISED = 2000;

/** Puts the findings into a verdict, a sentence and the one thing to do next. */
export function advise(
  findings: Findings,
  commands: FollowUps,
  batch?: { name: string; rows: number },
): Pick<CheckResult, 'verdict' | 'summary' | 'next'> {
  const { harm, drift } = findings;
  const verdict = harm.harmed
    ? 'harmed'
    : drift.pValue === null
      ? 'too-little-data'
      : drift.changed
        ? 'changed'
        : 'unchanged';
  const next: Next = batch
    ? {
        action: 'label',
        message: `Fill in the label column of ${printable(batch.name)} (${count(batch.rows, 'text')}) from the top down, then check again.`,
        command: commands.audit(),
      }
    : nextStep(findings, verdict, commands);
  return { verdict, summary: summarise(findings), next };
}

function nextStep(findings: Findings, verdict: CheckResult['verdict'], commands: FollowUps): Next {
  const { model, reference, current, harm, lastAudit } = findings;
  if (verdict === 'harmed') {
    const message =
      'Retrain with labelled texts like the new ones, then audit the new model on a fresh batch.';
    return { action: 'retrain', message, command: model.kind === 'logged' ? null : commands.retrain() };
  }
  if (verdict === 'too-little-data') {
    const short = [reference, current].filter(({ rows }) => rows < FEWEST_COMPARED);
    const needs = short.map(
      ({ name, rows }) => `${count(FEWEST_COMPARED - rows, 'more text')} for ${printable(name)}`,
    );
    return {
      action: 'collect',
      message: `Collect at least ${needs.join(' and ')}, then check again.`,
      command: null,
    };
  }
  if (model.kind === 'stand-in' && reference.missing)
    return { action: 'collect', message: reference.missing, command: null };
  if (!current.accuracy || current.accuracy.basis === 'label-free') {
    const size = Math.min(FIRST_AUDIT, current.rows - current.emptyTexts);
    if (size === 0)
      return {
        action: 'collect',
        message: `Every text in ${printable(current.name)} is empty. Check its export, or --text-column.`,
        command: null,
      };
    const why = looksWorse(findings)
      ? 'now, to confirm the fall'
      : verdict === 'changed'
        ? 'to find out whether the change has done harm'
        : 'to be sure: a word that flips its meaning is invisible without labels';
    return {
      action: 'audit',
      message: `Label ${count(size, 'random text')} ${why}.`,
      command: commands.draw(size),
    };
  }
  if (reference.missing) return { action: 'compare', message: reference.missing, command: null };
  if (harm.harmed === false)
    return { action: 'none', message: 'Nothing to do now. Check again with the next texts.', command: null };
  if (
    harm.accuracyFall &&
    harm.accuracyFall.high <= harm.tolerance &&
    (harm.macroF1Fall?.value ?? 0) <= harm.tolerance
  ) {
    return {
      action: 'compare',
      message: `Log a prediction for every text in ${printable(current.name)}, then check again: the missing ones could hide a fall.`,
      command: null,
    };
  }
  const blank = lastAudit ? lastAudit.pending + lastAudit.skipped : 0;
  if (blank > 0.1 * current.scoredRows) {
    return {
      action: 'label',
      message: `Label the other ${count(blank, 'row')} of the audit to narrow the interval.`,
      command: commands.audit(),
    };
  }
  const size = labelsToDecide(findings);
  if (lastAudit && size > lastAudit.drawn) {
    return {
      action: 'audit',
      message: `Label ${count(size - lastAudit.drawn, 'more text')}, which should settle it. The labels so far are carried over.`,
      command: commands.draw(size),
    };
  }
  const fell = Math.max(harm.accuracyFall?.value ?? 0, harm.macroF1Fall?.value ?? 0) > harm.tolerance;
  return fell
    ? {
        action: 'retrain',
        message: `The fall is probably past the tolerance, but so near it, given the reference's ${count(reference.scoredRows, 'label')}, that no practical audit would prove it. Retraining is the safe course.`,
        command: model.kind === 'logged' ? null : commands.retrain(),
      }
    : {
        action: 'none',
        message:
          'No harm is in sight, though these labels are too few to rule it out. Check again with the next texts.',
        command: null,
      };
}

/** The size of audit at which the interval would clear the tolerance if the figure held, or 0 if none is practical. */
function labelsToDecide({ harm, reference, current }: Findings): number {
  if (!harm.accuracyFall || !reference.accuracy || !current.accuracy) return 0;
  const [before, now] = [reference.accuracy, current.accuracy].map(({ low, high }) => (high - low) / 2);
  const room = (harm.accuracyFall.value - harm.tolerance) ** 2 - before ** 2;
  const size = Math.ceil((1.2 * current.scoredRows * now ** 2) / room / 100) * 100;
  return room > 0 && size <= Math.min(LARGEST_ADVISED, current.rows - current.emptyTexts) ? size : 0;
}
