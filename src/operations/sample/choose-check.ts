import { InputError } from '../../base/errors.js';
import { forRelabelling } from '../../evaluation/label-noise.js';
import { relabelBatches } from '../../store/batches.js';
import { isEmpty } from '../../text/canonical.js';
import { answersOn, readAudit } from '../workspace/audits.js';
import { yardstickOf } from '../workspace/fresh-audit.js';
import { commandOn, type Task } from '../workspace/task.js';
import { AUDIT_RESERVE, sampleOf, type Text, windowOf } from '../workspace/texts.js';
import { VersionClassifier } from '../workspace/version-classifier.js';
import type { BatchOrder, Chosen } from './draw-batch.js';

// The batches that measure the labels, and not the model.

const memberFor = ({ stored }: Text) => ({
  text: stored.number,
  probability: null,
  guides: null,
  reason: null,
  answered: 0 as const,
});

/** Random texts for a pilot or a shared sample: unlabelled traffic, or for want of that the training set. */
export async function chooseAtRandom(task: Task, { size }: BatchOrder): Promise<Chosen> {
  const window = await windowOf(task);
  const fresh = await sampleOf(task, { origin: 'traffic', roles: null, leastRank: AUDIT_RESERVE }, size);
  const texts = [
    ...fresh,
    ...(fresh.length < size
      ? await sampleOf(task, { roles: ['train'], labelled: true }, size - fresh.length)
      : []),
  ];
  const now = task.workspace.now();
  return {
    span: window ?? { since: now, until: now },
    design: null,
    members: texts.filter(({ text }) => !isEmpty(text)).map(memberFor),
    limit: 'That is all that the task has.',
  };
}

export async function chooseRelabelling(
  task: Task,
  { size, seed, version = task.live }: BatchOrder,
): Promise<Chosen> {
  const audit = await yardstickOf(task);
  if (!audit)
    throw new InputError(
      'too-little-data',
      "A relabelling batch is drawn from an audit's mistakes, and there is no fresh audit.",
      `Draw one with "${commandOn(task, 'sample', [], { for: 'audit' })}".`,
    );
  const sample = await readAudit(task, audit);
  const answers = await answersOn(task, sample, await VersionClassifier.open(task, version));
  const cases = sample.rows.flatMap(({ text, label }, at) =>
    label === undefined || !answers[at]
      ? []
      : { id: text.id, text, isMistake: answers[at].predicted !== label },
  );
  return {
    span: audit,
    design: { audit: audit.number, version },
    members: forRelabelling(cases, size, seed + (await relabelBatches(task)).length).map(({ text }) =>
      memberFor(text),
    ),
    limit: 'That is all of its mistakes, and half as many agreements.',
  };
}
