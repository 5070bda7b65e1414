import { InputError } from '../../base/errors.js';
import { shown } from '../../base/shown.js';
import { percent } from '../../base/words.js';
import type { Pool } from '../../labelling/pool.js';
import { columnValue, strataOf } from '../../labelling/strata.js';
import { chooseTargetedBatch } from '../../labelling/targeted-batch.js';
import { chooseTrainingBatch } from '../../labelling/training-batch.js';
import { clamp } from '../../stats/vector.js';
import type { Batch } from '../../store/batches.js';
import { ROLES } from '../../store/rows.js';
import { countByItem, countTexts, type Selection, type Span } from '../../store/texts.js';
import { isEmpty } from '../../text/canonical.js';
import { labelOf } from '../workspace/audits.js';
import type { Task } from '../workspace/task.js';
import { strataColumns } from '../workspace/task-settings.js';
import { AUDIT_RESERVE, randomKey, sampleOf, type Text } from '../workspace/texts.js';
import { VersionClassifier } from '../workspace/version-classifier.js';
import { listVersions, newestCandidate } from '../workspace/versions.js';
import { classChances, monitoringEncoder, watchLive } from '../workspace/watch-live.js';
import type { BatchOrder, Chosen } from './draw-batch.js';

const MOST_POOLED = 20_000;
const MOST_EXAMPLES = 1000;
const TRAFFIC_COLUMNS = ['item_traffic', 'traffic', 'views'];

export async function chooseTraining(
  task: Task,
  order: BatchOrder,
  window: Span,
  batches: readonly Batch[],
): Promise<Chosen> {
  const { settings, classes } = task;
  const { size, like } = order;
  const label = order.class === undefined ? undefined : classes.find(order.class);
  const isTargeted = label !== undefined || like.length > 0;
  const free: Selection = { origin: 'traffic', roles: null, leastRank: AUDIT_RESERVE };
  // A search, or a window with too little choice, goes back through older texts.
  const isRecent = !isTargeted && (await countTexts(task, { ...free, ...window })).texts >= 2 * size;
  const pooled = await sampleOf(
    task,
    isRecent ? { ...free, ...window } : free,
    isTargeted ? MOST_POOLED : clamp(40 * size, 5000, MOST_POOLED),
  );
  const texts = pooled.filter(({ text }) => !isEmpty(text));

  const numbers = classes.records.flatMap(({ number }) => (classes.indexOf(number) === label ? number : []));
  const ofClass =
    label === undefined
      ? []
      : await sampleOf(task, { roles: ['train', 'regression'], classes: numbers }, MOST_EXAMPLES);
  if (isTargeted && ofClass.length + like.length === 0)
    throw new InputError(
      'too-little-data',
      `No training text is labelled ${shown(order.class)} yet.`,
      'Give a few examples with --like.',
    );
  const isExample = new Set(ofClass.map(({ id }) => id));
  const others = (await sampleOf(task, { roles: ROLES }, MOST_POOLED)).filter(({ id }) => !isExample.has(id));
  const examples = [...like, ...ofClass.map(({ text }) => text)].map((text) => ({ text, label }));
  // An audit's labels must not steer training, but its texts must not be picked again.
  const known = [
    ...examples,
    ...others.map((text) => ({
      text: text.text,
      label: text.stored.role === 'train' ? labelOf(task, text) : undefined,
      isHeldOut: text.stored.role !== 'train',
    })),
  ];

  const pool = await describePool(task, texts, known, window, (id) =>
    randomKey(id, order.seed, 2, batches.length),
  );
  const { impactShare: impact, randomShare: random, tailShare: tail, uncertainty } = settings;
  const picks = isTargeted
    ? await chooseTargetedBatch(pool, { size, label, examples: examples.map((_, at) => at) })
    : await chooseTrainingBatch(pool, {
        size,
        shares: { uncertain: Math.max(0, 1 - impact - random), impact, random },
        tail,
        uncertainty,
      });
  return {
    span: window,
    design: null,
    members: picks.map(({ row, reason, probability }) => ({
      text: texts[row].stored.number,
      probability,
      guides: null,
      reason,
      answered: 0,
    })),
    limit: `The others are labelled, in a batch, near-duplicates, or among the ${percent(AUDIT_RESERVE)} reserved for audits.`,
  };
}

async function describePool(
  task: Task,
  texts: readonly Text[],
  known: Pool['known'],
  window: Span,
  keyOf: (id: string) => number,
): Promise<Pool> {
  const { classes, onProgress } = task;
  // A built-in candidate has learned from more labels than the live model, so its doubts are the ones to settle.
  const candidate = newestCandidate(await listVersions(task));
  const isOurs = candidate?.kind === 'built-in';
  const scorer = isOurs ? new VersionClassifier(task, candidate) : await VersionClassifier.open(task);
  const chances =
    scorer.kind !== 'built-in'
      ? await classChances(await watchLive(task, scorer), texts)
      : (await scorer.answer(texts, onProgress)).map((answer) => answer?.scores);
  const strata = await strataOf(texts, strataColumns(task.settings));
  const hasItems = texts.some(({ stored }) => stored.item !== null);
  const counted = hasItems ? await countByItem(task, { origin: 'traffic', ...window }) : undefined;
  const imported = new Map<string | null, number>();
  for (const text of hasItems ? texts : []) {
    const given = Number(TRAFFIC_COLUMNS.map((column) => columnValue(text, column)).find(Boolean));
    if (given >= 0) imported.set(text.stored.item, Math.max(given, imported.get(text.stored.item) ?? 0));
  }
  const traffic = imported.size > 0 ? imported : counted;

  const encoder = (await scorer.model())?.encoder ?? (await monitoringEncoder(task));
  const encode = (rows: readonly { text: string }[]) =>
    encoder?.encode(
      rows.map(({ text }) => text),
      onProgress,
    );
  const [own, theirs] = [await encode(texts), await encode(known)];
  onProgress?.({ step: 'Choosing texts', done: 0, total: 1 });
  return {
    rows: texts.map(({ id, text, stored: { item } }, at) => ({
      text,
      key: keyOf(id),
      scores: chances[at] ?? new Float32Array(classes.size).fill(1 / classes.size),
      strata: strata[at],
      ...(item === null ? {} : { item, traffic: traffic?.get(item) ?? 0 }),
    })),
    known,
    vectors: encoder &&
      own &&
      theirs && { rows: own, known: theirs, width: encoder.width, multiply: encoder.multiply },
  };
}
