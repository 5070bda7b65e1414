import type { Judged, Scale } from '../../labelling/agreement.js';
import type { Marked } from '../../labelling/label-shift.js';
import { lastOfEach, voterOf } from '../../labelling/settle-labels.js';
import { listBatches, membershipsOf } from '../../store/batches.js';
import { labelledTwice, labelsOf } from '../../store/labels.js';
import type { Row } from '../../store/rows.js';
import type { Task } from '../workspace/task.js';
import { type Text, textsAt } from '../workspace/texts.js';

type Label = Row<'labels'>;
type Answer = Pick<Label, 'labeller' | 'vendor' | 'guideline' | 'time' | 'batch'> & { label: number };

/** Where labels can be held against each other, or against a known answer. */
export interface Overlap {
  scale: Scale;
  /** `opinions` have their classes by place on the scale, and `sources` by index. */
  judged: (Judged & { row: Text; sources: Answer[] })[];
  /** Oldest first. `kind` is the known class. */
  anchors: (Answer & Marked)[];
}

/** A correction is no second opinion, and a ruling or a relabelling was asked for because of the first. */
function independent(labels: readonly Label[]): Label[] {
  const given = lastOfEach(labels.filter(({ kind }) => kind === null || kind === 'aside')).filter(
    (label) => label.class !== null,
  );
  const asides = given.filter(({ kind }) => kind === 'aside');
  if (asides.length > 0) return asides;
  const named = given.filter(voterOf);
  return named.length > 0 ? named : given.filter(({ revision }) => revision === given[0].revision);
}

export async function overlapOf(task: Task): Promise<Overlap> {
  const { classes, settings } = task;
  const order = classes.scale(settings.order);
  const isOrdered = order?.length === classes.size && classes.size > 2;
  const places = isOrdered ? order : [...classes.names.keys()];
  const numbers = (await labelledTwice(task)).map(({ number }) => number);
  const [texts, labels] = [await textsAt(task, numbers), await labelsOf(task, numbers)];
  const answerOf = (label: Label): Answer => ({ ...label, label: classes.indexOf(label.class ?? 0) });

  const purposes = new Map((await listBatches(task)).map(({ number, purpose }) => [number, purpose]));
  const weights = new Map<number, number>();
  for (const { text, batch, probability } of await membershipsOf(task, numbers))
    if (['audit', 'pilot', 'shared'].includes(purposes.get(batch) ?? ''))
      weights.set(text, 1 / (probability ?? 1));

  const judged = texts.flatMap((row) => {
    const sources = independent(labels.get(row.stored.number) ?? []).map(answerOf);
    const opinions = sources.map((own) => ({ ...own, label: places.indexOf(own.label) }));
    return sources.length > 1
      ? { id: row.id, text: row.text, row, sources, opinions, weight: weights.get(row.stored.number) }
      : [];
  });
  const anchors = texts
    .filter(({ stored }) => stored.role === 'anchor')
    .flatMap(({ stored }) =>
      (labels.get(stored.number) ?? [])
        .filter((own) => own.kind === 'check' && own.class !== null)
        .map((own) => ({ ...own, ...answerOf(own), kind: classes.indexOf(stored.class ?? 0) })),
    )
    .sort((a, b) => a.time - b.time || a.number - b.number);
  return {
    scale: {
      classes: places.map((index) => classes.names[index]),
      ordered: isOrdered,
      bar: settings.minKappa,
    },
    judged,
    anchors,
  };
}
