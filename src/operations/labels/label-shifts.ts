import { groupBy } from '../../base/group-by.js';
import { printable, shown } from '../../base/shown.js';
import { percent } from '../../base/words.js';
import { MIN_CONFIDENCE } from '../../classifier/prediction.js';
import { findMove, findTrade, type Marked, type Move } from '../../labelling/label-shift.js';
import { listBatches } from '../../store/batches.js';
import { labelSources, labelsOf } from '../../store/labels.js';
import type { Row } from '../../store/rows.js';
import type { LabelShift } from '../agreement.js';
import { answersOn, readAudit } from '../workspace/audits.js';
import type { Task } from '../workspace/task.js';
import { VersionClassifier } from '../workspace/version-classifier.js';
import type { Overlap } from './overlap.js';

type Source = Pick<Row<'labels'>, 'vendor' | 'guideline'>;
type Sourced = Marked & Source;

const [MOST_CHANGES, MOST_AUDITS, RISK] = [8, 6, 0.05];
// With this many anchors on both sides, a shift that they don't show is not the labellers'.
const ANCHORS_TO_CLEAR = 100;

const isFrom = (source: Source) => (own: Source) =>
  own.vendor === source.vendor && own.guideline === source.guideline;
const nameOf = ({ vendor, guideline }: Source) =>
  printable([vendor, guideline && `guidelines ${guideline}`].filter(Boolean).join(', ') || 'no named source');

/** Compares each vendor and version of the guidelines with the one before it, on the same texts where it can. */
export async function findLabelShifts(task: Task, { anchors, judged }: Overlap): Promise<LabelShift[]> {
  const sources = (await labelSources(task)).filter(
    ({ vendor }) => vendor !== 'ratings' && !vendor?.startsWith('model: '),
  );
  const changes = sources
    .flatMap((to, at) =>
      at > 0 && (to.vendor ?? to.guideline)
        ? { to, from: sources.slice(0, at).findLast(({ vendor }) => vendor === to.vendor) ?? sources[at - 1] }
        : [],
    )
    .slice(-MOST_CHANGES);
  const audited = changes.length > 0 ? await auditedLabels(task) : [];
  const risk = RISK / changes.length / 3;
  return changes.flatMap(({ from, to }) => {
    const [before, after] = [from, to].map((source) => anchors.filter(isFrom(source)));
    const pairs = judged.flatMap(({ sources: opinions }) => {
      const [old, fresh] = [from, to].map((source) => opinions.findLast(isFrom(source)));
      return old && fresh ? { kind: old.label, label: fresh.label } : [];
    });
    const isCleared =
      Math.min(before.length, after.length) >= ANCHORS_TO_CLEAR || pairs.length >= ANCHORS_TO_CLEAR;
    const moves = {
      anchors: findMove(before, after, risk),
      'same-texts': findTrade(pairs, risk),
      audits: isCleared
        ? undefined
        : findMove(audited.filter(isFrom(from)), audited.filter(isFrom(to)), risk),
    };
    const evidence = (['anchors', 'same-texts', 'audits'] as const).find((name) => moves[name]);
    const move = evidence && moves[evidence];
    if (!move) return [];
    const audits = [...groupBy(audited, ({ audit }) => audit)].flatMap(([audit, own]) =>
      2 * own.filter(isFrom(to)).length > own.length ? audit : [],
    );
    return {
      from,
      to,
      evidence,
      audits,
      message: `Labels have shifted since the change from ${nameOf(from)} to ${nameOf(to)}: ${describe(task, evidence, move)}`,
    };
  });
}

function describe(
  { classes }: Task,
  evidence: LabelShift['evidence'],
  { kind, label, before, after }: Move,
): string {
  const [was, is] = [kind, label].map((index) => shown(classes.names[index]));
  if (evidence === 'same-texts')
    return `${percent(after, 0)} of the texts that the old called ${was}, the new calls ${is}.`;
  const texts =
    evidence === 'anchors' ? `anchors known to be ${was}` : `audited texts that the model is sure are ${was}`;
  return `${percent(after, 0)} of ${texts} are now labelled ${is}, against ${percent(before, 0)} before.`;
}

/** Only texts that the model is sure of, since audits differ in how many doubtful ones they take. */
async function auditedLabels(task: Task): Promise<(Sourced & { audit: number })[]> {
  const live = await VersionClassifier.open(task);
  const found: (Sourced & { audit: number })[] = [];
  for (const batch of (await listBatches(task))
    .filter(({ purpose }) => purpose === 'audit' || purpose === 'test')
    .slice(-MOST_AUDITS)) {
    const sample = await readAudit(task, batch);
    const [answers, labels] = [
      await answersOn(task, sample, live),
      await labelsOf(
        task,
        sample.rows.map(({ text }) => text.stored.number),
      ),
    ];
    for (const [at, { text, pending }] of sample.rows.entries()) {
      const given = labels.get(text.stored.number)?.findLast((own) => !own.kind && own.class !== null);
      const { predicted, confidence = 1 } = answers[at] ?? {};
      if (given && !pending && predicted !== undefined && confidence >= MIN_CONFIDENCE)
        found.push({
          vendor: given.vendor,
          guideline: given.guideline,
          audit: batch.number,
          kind: predicted,
          label: task.classes.indexOf(given.class ?? 0),
        });
    }
  }
  return found;
}
