import { iso } from '../../base/calendar.js';
import { groupBy } from '../../base/group-by.js';
import { agreementInBrief, measureAgreement } from '../../labelling/agreement.js';
import { findDrift } from '../../labelling/labeller-drift.js';
import { strataOf } from '../../labelling/strata.js';
import { wilson } from '../../stats/proportion.js';
import { mean } from '../../stats/vector.js';
import { listBatches } from '../../store/batches.js';
import { lastNumber } from '../../store/bulk.js';
import { listLabellers } from '../../store/labellers.js';
import { remembered } from '../../store/snapshots.js';
import type { AgreementResult, LabelFindings } from '../agreement.js';
import type { WorkspaceContext } from '../operation.js';
import { labellerNames } from '../queue/labeller-id.js';
import { nextOn, openTask, resultOn, type Task } from '../workspace/task.js';
import { strataColumns } from '../workspace/task-settings.js';
import { findLabelShifts } from './label-shifts.js';
import { type Overlap, overlapOf } from './overlap.js';

const NAMED_CASES = 3;

/** What status, alerts and the model card need to know of the labels. */
export async function labelFindings(task: Task): Promise<LabelFindings> {
  const { classes, settings, live } = task;
  const basis = JSON.stringify([
    await lastNumber(task, 'labels'),
    classes.records,
    settings.order,
    settings.minKappa,
    live,
  ]);
  return remembered(task, 'labels', basis, async () => {
    const overlap = await overlapOf(task);
    const [current, { scale }] = [underLatestGuidelines(overlap), overlap];
    const agreement = agreementInBrief(current, scale);
    const disputed = current
      .filter(({ opinions }) => new Set(opinions.map(({ label }) => label)).size > 1)
      .slice(-NAMED_CASES);
    return {
      agreement,
      disputed: agreement?.tooLow
        ? disputed.map(({ id, opinions }) => ({
            id,
            labels: opinions.map(({ label }) => scale.classes[label]),
          }))
        : [],
      drifting: (['labeller', 'vendor'] as const).flatMap((key) =>
        onAnchors(overlap, key).flatMap(({ name, drift }) =>
          drift ? { kind: key, name: key === 'labeller' ? `#${name}` : name, ...drift } : [],
        ),
      ),
      shifts: await findLabelShifts(task, overlap),
    };
  });
}

/** Once mended guidelines have been tried on enough texts, the old ones' disagreements no longer count against them. */
function underLatestGuidelines({ judged }: Overlap): Overlap['judged'] {
  const latest = judged
    .flatMap(({ sources }) => sources)
    .reduce((a, b) => (b.time >= a.time ? b : a), judged[0]?.sources[0])?.guideline;
  const under = judged.filter(({ sources }) => sources.every(({ guideline }) => guideline === latest));
  return under.length >= 30 ? under : judged;
}

function onAnchors({ anchors }: Overlap, key: 'labeller' | 'vendor') {
  const groups = [
    ...groupBy(
      anchors.filter((own) => own[key]),
      (own) => String(own[key]),
    ),
  ];
  const watched = new Set(anchors.flatMap(({ labeller, vendor }) => [labeller, vendor]).filter(Boolean)).size;
  return groups.map(([name, own]) => {
    const outcomes = own.map(({ kind, label }) => kind === label);
    const found = findDrift(outcomes, watched);
    const drift = found
      ? { time: iso(own[found.after].time), before: found.before, since: found.since }
      : null;
    return {
      name,
      anchors: own.length,
      accuracy: { ...wilson(mean(outcomes.map(Number)), own.length), basis: 'all-rows' as const },
      drift,
    };
  });
}

export async function showAgreement(
  input: { task: string; labellers?: string[] },
  context: WorkspaceContext,
): Promise<AgreementResult> {
  const task = await openTask(input.task, context);
  const [overlap, nameOf, findings] = [
    await overlapOf(task),
    await labellerNames(task, input.labellers),
    await labelFindings(task),
  ];
  const slices = await strataOf(
    overlap.judged.map(({ row }) => row),
    strataColumns(task.settings),
  );
  const judged = overlap.judged.map((text, at) => ({
    ...text,
    slices: [...slices[at], ...(text.row.stored.tags ?? []).map((tag) => `tag=${tag}`)],
    opinions: text.opinions.map((own) => ({ ...own, labeller: own.labeller && nameOf(own.labeller) })),
  }));
  const agreement = measureAgreement(judged, overlap.scale);
  const batches = await listBatches(task);
  const isShared = new Set(batches.flatMap(({ number, purpose }) => (purpose === 'shared' ? number : [])));
  const shared = overlap.judged.map((text) => ({
    ...text,
    opinions: text.opinions
      .filter((_, at) => isShared.has(text.sources[at].batch ?? 0))
      .map((own) => ({ ...own, vendor: own.vendor ?? 'in-house' })),
  }));
  const paused = new Set((await listLabellers(task)).flatMap(({ id, paused }) => (paused ? id : [])));
  const next = !agreement
    ? nextOn(task, {
        action: 'label',
        message: 'Have a pilot labelled twice, to see whether labellers agree.',
        command: ['sample', [], { for: 'pilot' }],
      })
    : findings.agreement?.tooLow
      ? nextOn(task, {
          action: 'label',
          message: 'Have an expert rule on the disputes, and add the telling ones to the guidelines.',
          command: ['queue disputes'],
        })
      : nextOn(task, {
          action: 'none',
          message: 'See how much of the error is left to the model.',
          command: ['errors show'],
        });
  return {
    ...resultOn(
      task,
      agreement?.tooLow && !findings.agreement?.tooLow
        ? ['Under the latest guidelines alone, agreement is not credibly too low.']
        : [],
    ),
    agreement: agreement && { ...agreement, tooLow: Boolean(findings.agreement?.tooLow) },
    anchors: {
      labellers: onAnchors(overlap, 'labeller').map((own) => ({
        ...own,
        name: nameOf(own.name),
        paused: paused.has(own.name),
      })),
      vendors: onAnchors(overlap, 'vendor'),
    },
    shared: measureAgreement(shared, overlap.scale)?.vendors ?? [],
    shifts: findings.shifts,
    next,
  };
}
