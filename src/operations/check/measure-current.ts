import { printable } from '../../base/shown.js';
import { count } from '../../base/words.js';
import { isExample } from '../../classifier/examples.js';
import type { CheckResult, LastAudit } from '../../drift/check-result.js';
import type { Drift } from '../../drift/drift-result.js';
import { labelFreeFigures } from '../../drift/label-free.js';
import { clamp } from '../../stats/vector.js';
import type { Audit } from './audit-files.js';
import { estimateCurrent } from './estimate-current.js';
import { measureAudit } from './measure-audit.js';
import { type Measured, measureLabelled } from './measure-labelled.js';
import type { Reference } from './measure-reference.js';
import type { Case, Subject } from './subject.js';
import { isFullyLabelled } from './survey.js';

export interface Current {
  quality: Pick<CheckResult['current'], 'accuracy' | 'macroF1' | 'scoredRows' | 'missing' | 'estimator'>;
  /** Whether labels cover the reference's classes, so that macro-F1 means the same on both sides. */
  sameClasses: boolean;
  lastAudit: LastAudit | null;
}

// With fewer labels for each class, a sample's macro-F1 is too biased to report.
const LABELS_PER_CLASS = 5;

/** Today's quality, from the best evidence there is: an audit, then NEW's own labels, then no labels. */
export async function measureCurrent(
  check: Case,
  subject: Subject,
  reference: Reference,
  drift: Drift,
  audit?: Audit,
): Promise<Current> {
  const { fresh, samples, notes } = check;
  const name = printable(fresh.source.name);
  if (!audit && isFullyLabelled(fresh)) {
    const measured = await measureLabelled(
      check,
      subject,
      fresh,
      subject.isQuick ? undefined : samples.current.filter(isExample),
    );
    if (measured && !check.input.drawn)
      notes.push(
        `Every text in ${name} has a label, so its figures describe that file. They speak for your traffic only if it is all of it, or a random sample.`,
      );
    if (measured) return fromLabels(measured, reference, null, notes);
  } else if (!audit && fresh.labelled > 0) {
    notes.push(
      `${name} has labels on ${count(fresh.labelled, 'row')} only. They are not used, since rows picked for labelling are seldom typical. If they are a random sample, add --drawn random.`,
    );
  }

  const estimate = reference.measured && (await estimateCurrent(check, subject));
  const audited = audit && (await measureAudit(check, subject, audit, estimate));
  if (audited) return fromLabels(audited, reference, audited.lastAudit, notes);
  if (audit) notes.push(`${printable(audit.name)} has nothing in its label column yet.`);
  if (!estimate || !reference.measured) {
    const missing = reference.measured
      ? 'An estimate without labels needs at least 20 predictions, with confidence, on each side. An audit needs neither.'
      : 'An estimate without labels needs an earlier score to start from. An audit does not.';
    return {
      quality: { accuracy: null, macroF1: null, scoredRows: 0, missing, estimator: null },
      sameClasses: false,
      lastAudit: null,
    };
  }
  const shift = clamp(2 * (drift.signals?.domainClassifier.value ?? 1) - 1);
  const figures = labelFreeFigures(
    reference.measured.figures,
    reference.measured.confusion.rows,
    estimate,
    shift,
  );
  return {
    quality: { ...figures, scoredRows: estimate.rows.length, missing: null, estimator: estimate.estimator },
    sameClasses: true,
    lastAudit: null,
  };
}

function fromLabels(
  { figures, confusion }: Measured,
  { measured }: Reference,
  lastAudit: LastAudit | null,
  notes: string[],
): Current {
  const [now, before] = [confusion, measured?.confusion ?? confusion].map((own) =>
    own.present().filter((index) => index < own.averaged),
  );
  const classes = new Set([...now, ...before]).size;
  const sameClasses = classes === now.length && classes === before.length;
  const lacking = figures.macroF1.basis === 'audit' ? classes * LABELS_PER_CLASS - confusion.rows : 0;
  const missing =
    lacking > 0
      ? `Too little data for macro-F1 over ${classes} classes: it takes ${count(lacking, 'more label')}.`
      : null;
  if (!missing && !sameClasses)
    notes.push(
      'Some classes have labels on one side only, so the two macro-F1 figures are over different classes and are not compared.',
    );
  return {
    quality: {
      accuracy: figures.accuracy,
      macroF1: missing ? null : figures.macroF1,
      scoredRows: confusion.rows,
      missing,
      estimator: null,
    },
    sameClasses,
    lastAudit,
  };
}
