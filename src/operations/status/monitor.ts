import { DAY, iso } from '../../base/calendar.js';
import { count, percent } from '../../base/words.js';
import { FEWEST_COMPARED } from '../../drift/compare-sides.js';
import { isAboveCeiling } from '../../labelling/agreement.js';
import { sum } from '../../stats/vector.js';
import { type Batch, listBatches } from '../../store/batches.js';
import { ROLES } from '../../store/rows.js';
import { remembered } from '../../store/snapshots.js';
import { countLabelled, type Span } from '../../store/texts.js';
import type { LabelShift } from '../agreement.js';
import { labelFindings } from '../labels/label-quality.js';
import { isFinished, summariseBatch } from '../workspace/batches.js';
import { resultOn, type Task } from '../workspace/task.js';
import { windowOf } from '../workspace/texts.js';
import { VersionClassifier } from '../workspace/version-classifier.js';
import { listVersions, newestCandidate } from '../workspace/versions.js';
import { type LiveWatch, watchLive } from '../workspace/watch-live.js';
import { nextStep } from './next-step.js';
import { isPastOwnTolerance } from './observe-strata.js';
import { observeTraffic, type Traffic } from './observe-traffic.js';
import { audited, type Evidence, readAudits } from './read-audits.js';
import { type Reference, referenceOf } from './reference.js';
import { SNAPSHOT_VERSION, type StoredStatus, statusBasis } from './run-status.js';
import { calibrationOf, shouldRetrain } from './should-retrain.js';
import { summariseStatus } from './summarise-status.js';

/** Brings the task's status up to date, working out again only the parts whose basis has changed. */
export function monitor(task: Task): Promise<StoredStatus> {
  return remembered(task, 'status', statusBasis(task), async () => {
    const [batches, live] = [await listBatches(task), await VersionClassifier.open(task)];
    let watching: Promise<LiveWatch> | undefined;
    const watch = () => (watching ??= watchLive(task, live));
    const basis = `${SNAPSHOT_VERSION} ${task.stored.traffic_revision}`;
    const isMemorised = async () =>
      (await remembered(task, 'memorised', basis, async () => ({ memorised: (await watch()).memorised })))
        .memorised;
    const reference = await referenceOf(task, live, batches, isMemorised);
    const traffic = await remembered(task, 'traffic', `${basis} ${reference.name}`, async () =>
      observeTraffic(task, await watch(), reference),
    );
    return assemble(task, {
      batches,
      live,
      reference,
      traffic,
      evidence: await readAudits(task, live, batches, reference),
    });
  });
}

const KINDS = {
  'built-in': 'built in',
  logged: 'from its logged predictions',
  checkpoint: 'your checkpoint',
  endpoint: 'your endpoint',
};

export interface Findings {
  batches: Batch[];
  live: VersionClassifier;
  reference: Reference;
  traffic: Traffic;
  evidence: Evidence;
}

async function assemble(task: Task, findings: Findings): Promise<StoredStatus> {
  const { batches, live, traffic, evidence } = findings;
  const { settings, stored } = task;
  const [window, versions, labelled] = [
    await windowOf(task),
    await listVersions(task),
    await countLabelled(task, ROLES),
  ];
  const candidate = newestCandidate(versions);
  const strata = traffic.strata.map((stratum) => ({
    ...stratum,
    harmed: evidence.harmByStratum.get(stratum.name) ?? null,
    audited: audited(evidence.yardstick?.figures.strata.find(({ name }) => name === stratum.name)),
  }));
  const labels = await labelFindings(task);
  const hasFallen = evidence.harm.harmed || [...evidence.harmByStratum.values()].includes(true);
  const isTheLabels = hasFallen && labels.shifts.some((shift) => explains(shift, findings));
  const harmed = hasFallen && !isTheLabels;
  const changed = traffic.drift.changed || strata.some((own) => isPastOwnTolerance(own, settings));
  const isTested = traffic.drift.pValue !== null || strata.some((own) => own.changed !== null);
  const ofRole = (role: string) => sum(labelled.flatMap((group) => (group.role === role ? group.texts : [])));
  const status = {
    ...resultOn(task, notesOn(findings)),
    verdict: harmed
      ? 'harmed'
      : changed
        ? 'changed'
        : isTested && !isTheLabels
          ? 'unchanged'
          : 'too-little-data',
    model: {
      kind: live.isLogged ? 'logged' : 'given',
      description: `version ${live.version}, ${KINDS[live.kind]}`,
      runs: live.kind,
      version: live.version,
    },
    encoder: stored.monitor?.source ?? null,
    seed: stored.seed,
    window: window
      ? {
          since: iso(window.since),
          until: iso(window.until),
          days: settings.windowDays,
          timeZone: settings.timeZone,
        }
      : null,
    lastAudit: lastAuditOf(evidence, window),
    ...sidesOf(findings, window),
    labelFree: traffic.labelFree,
    harm: isTheLabels ? { ...evidence.harm, harmed: null } : evidence.harm,
    labels: {
      ...labels,
      aboveCeiling: isAboveCeiling(evidence.yardstick?.figures.accuracy, labels.agreement),
    },
    drift: traffic.drift,
    calibration: calibrationOf(task, findings),
    ratings: traffic.ratings,
    versionChanges: traffic.versionChanges,
    strata,
    weeks: traffic.weeks.map((week) => ({ ...week, audited: evidence.byWeek.get(week.week) ?? null })),
    audits: evidence.trend,
    openBatches: batches
      .filter((batch) => !batch.retired && !isFinished(batch))
      .map((batch) => ({ ...summariseBatch(batch), overdue: false })),
    corpus: {
      train: ofRole('train'),
      audit: ofRole('audit'),
      regression: ofRole('regression'),
      anchor: ofRole('anchor'),
    },
    retrain: await shouldRetrain(
      task,
      isTheLabels ? { ...findings, evidence: { ...evidence, yardstick: undefined } } : findings,
      versions,
      harmed,
    ),
    candidate: candidate
      ? {
          version: candidate.version,
          gate: candidate.gate?.live === task.live ? candidate.gate.verdict : null,
        }
      : null,
  } satisfies Omit<StoredStatus, 'summary' | 'next' | 'seen'>;
  return {
    ...status,
    seen: traffic.seen,
    summary: summariseStatus(status),
    next: nextStep(status, { name: task.name, settings, batches, candidate, window }),
  };
}

/** Audits alone can't tell new labellers from a new world, so they clear the model only while its texts are as before. */
function explains(
  { audits, evidence: proof, from }: LabelShift,
  { evidence, reference, traffic }: Findings,
): boolean {
  if (
    !audits.includes(evidence.yardstick?.batch.number ?? 0) ||
    audits.includes(reference.audit?.number ?? 0)
  )
    return false;
  return proof !== 'audits' || (!traffic.drift.changed && (from.vendor ?? from.guideline) !== null);
}

function lastAuditOf({ yardstick }: Evidence, window?: Span): StoredStatus['lastAudit'] {
  if (!yardstick) return null;
  const { batch, figures, skipped } = yardstick;
  const { labelled, accuracy, macroF1, plainAccuracy, plainMacroF1, labelsSaved } = figures;
  const pending = batch.size - batch.answered;
  const ageDays = Math.max(0, Math.floor(((window?.until ?? 0) - batch.until) / DAY));
  const size = { drawn: batch.size, labelled, skipped, pending, provisional: pending > 0 };
  return {
    batch: batch.number,
    ...size,
    time: iso(batch.until),
    ageDays,
    accuracy,
    macroF1,
    plainAccuracy,
    plainMacroF1,
    labelsSaved,
  };
}

/** Today's figures are the audit's while it covers part of the window, and otherwise the estimate without labels. */
function sidesOf(
  { reference, traffic, evidence: { yardstick } }: Findings,
  window?: Span,
): Pick<StoredStatus, 'reference' | 'current'> {
  const { sides, labelFree, estimator, estimatedOn } = traffic;
  const fresh = window && yardstick && yardstick.batch.until > window.since ? yardstick.figures : undefined;
  const now = fresh ?? labelFree;
  const noReference =
    'The live model has no earlier score from texts that it did not learn from. Its first audit will be that score.';
  const noEstimate =
    sides.current.rows < FEWEST_COMPARED
      ? null
      : 'An estimate without labels needs an earlier score, and predictions with confidence on both sides. An audit does not.';
  return {
    reference: {
      name: reference.name,
      ...sides.reference,
      accuracy: reference.figures?.accuracy ?? null,
      macroF1: reference.figures?.macroF1 ?? null,
      scoredRows: reference.figures?.labelled ?? 0,
      missing: reference.figures ? null : noReference,
    },
    current: {
      name: 'the window',
      ...sides.current,
      accuracy: now?.accuracy ?? null,
      macroF1: fresh || reference.figures?.macroF1 ? (now?.macroF1 ?? null) : null,
      scoredRows: fresh?.labelled ?? estimatedOn,
      missing: !now
        ? (noEstimate ??
          (window
            ? `The window has only ${count(sides.current.rows, 'text')}.`
            : 'No texts have been imported.'))
        : fresh?.macroF1 === null
          ? 'The audit has too few labels a class for macro-F1.'
          : null,
      estimator: fresh ? null : estimator,
    },
  };
}

function notesOn({ traffic, live }: Findings): string[] {
  if (traffic.unanswered < 0.01) return [];
  return [
    `Version ${live.version} has no logged prediction for ${percent(traffic.unanswered)} of the window's texts. Import them, or audits will say little.`,
  ];
}
