import { Calendar } from '../../base/calendar.js';
import type { Harm } from '../../drift/check-result.js';
import { type WatchedAudit, watchHarm } from '../../evaluation/harm-watch.js';
import { type AuditFigures, estimateAudit } from '../../evaluation/weighted-audit.js';
import type { Batch } from '../../store/batches.js';
import { answersOn, readAudit, withAnswers } from '../workspace/audits.js';
import { overlap, summariseBatch } from '../workspace/batches.js';
import type { Task } from '../workspace/task.js';
import { VersionClassifier } from '../workspace/version-classifier.js';
import type { Reference } from './reference.js';
import type { TaskStatus, WeekStatus } from './status-result.js';

type Audited = WeekStatus['audited'];

/** What the labels say. */
export interface Evidence {
  trend: TaskStatus['audits'];
  byWeek: Map<string, Audited>;
  /** The newest audit that can score the live model. */
  yardstick?: { batch: Batch; figures: AuditFigures; skipped: number };
  harm: Harm;
  harmByStratum: Map<string, boolean | null>;
}

export const audited = (found?: Pick<AuditFigures, 'labelled' | 'accuracy' | 'macroF1'>): Audited =>
  found ? { labelled: found.labelled, accuracy: found.accuracy, macroF1: found.macroF1 } : null;

export async function readAudits(
  task: Task,
  live: VersionClassifier,
  batches: readonly Batch[],
  reference: Reference,
): Promise<Evidence> {
  const { classes, settings } = task;
  const calendar = new Calendar(settings.timeZone);
  const evidence: Pick<Evidence, 'trend' | 'byWeek' | 'yardstick'> = { trend: [], byWeek: new Map() };
  const watched: WatchedAudit[] = [];
  const samples = batches.filter(({ purpose }) => purpose === 'audit' || purpose === 'test');
  const inOrder = samples.toSorted(
    (a, b) => Number(b.purpose === 'test') - Number(a.purpose === 'test') || a.until - b.until,
  );
  const first = inOrder.findIndex(({ number }) => number === reference.audit?.number);

  for (const [at, batch] of inOrder.entries()) {
    const isAudit = batch.purpose === 'audit';
    const sample = await readAudit(task, batch);
    const then =
      !isAudit || batch.version === live.version ? live : await VersionClassifier.open(task, batch.version);
    const rows = withAnswers(sample, await answersOn(task, sample, then));
    const weekly = rows.map((row, place) => ({
      ...row,
      strata: [calendar.weekOf(sample.rows[place].text.time).name],
    }));
    const figures = estimateAudit(sample.design, weekly, classes.size);
    evidence.trend.push({
      ...summariseBatch(batch),
      version: then.version,
      provisional: batch.answered < batch.size,
      audited: audited(figures),
    });
    if (!isAudit) continue;
    // A week that two audits touch is told by the one that saw more of it.
    for (const week of figures?.strata ?? [])
      if (week.labelled >= (evidence.byWeek.get(week.name)?.labelled ?? 10))
        evidence.byWeek.set(week.name, audited(week));
    if (at < first) continue;

    const own = then === live ? rows : withAnswers(sample, await answersOn(task, sample, live));
    const now = estimateAudit(sample.design, own, classes.size);
    const skipped = sample.rows.filter(({ pending, label }) => !pending && label === undefined).length;
    if (now) evidence.yardstick = { batch, figures: now, skipped };
    if (at > first)
      watched.push({
        design: sample.design,
        rows: own,
        overlapsPrevious: at > 0 && overlap(batch, inOrder[at - 1]),
      });
  }

  const { figures } = reference;
  const { tolerance } = settings;
  const found = figures
    ? watchHarm(figures, watched, { tolerance, classes: classes.size })
    : { harmed: null, accuracyFall: null, macroF1Fall: null };
  const isReference =
    reference.audit !== undefined && evidence.yardstick?.batch.number === reference.audit.number;
  const harmByStratum = new Map<string, boolean | null>();
  for (const [stratum, own] of Object.entries(settings.byStratum)) {
    // A new stratum has no past of its own, so it is held to the whole's.
    const before =
      figures?.strata.find(({ name, labelled }) => name === stratum && labelled >= 30) ?? figures;
    if (before && own.tolerance !== undefined)
      harmByStratum.set(
        stratum,
        watchHarm(before, watched, { tolerance: own.tolerance, classes: classes.size, stratum }).harmed,
      );
  }
  return {
    ...evidence,
    harm: { tolerance, ...found, harmed: isReference ? false : found.harmed },
    harmByStratum,
  };
}
