import { InputError } from '../../base/errors.js';
import { shown, shownList } from '../../base/shown.js';
import { isSkip } from '../../labelling/typed-labels.js';
import type { Holder, Lease } from '../../store/leases.js';
import type { Arrival } from '../import/arrival.js';
import { ClassReader } from '../import/class-reader.js';
import { tidyTags } from '../import/read-arrivals.js';
import { LabelWriter } from '../import/store-labels.js';
import { retireOutdated } from '../upkeep/retire-batch.js';
import { guidelinesOf } from '../workspace/guidelines.js';
import type { Task } from '../workspace/task.js';
import { textsAt } from '../workspace/texts.js';

interface Given extends Holder {
  name: string;
  tags?: readonly string[];
  kind?: 'ruling';
}

/** Stores one answer as an import would, inside `changeTask`. Returns its class, or null for a skip. */
export async function storeAnswer(
  task: Task,
  number: number,
  { name, tags = [], labeller, vendor, kind }: Given,
  lease?: Lease,
): Promise<string | null> {
  const { classes } = task;
  const known = classes.numberOf(name);
  if (known === undefined && !isSkip(name))
    throw new InputError(
      'bad-value',
      `${shown(name)} is not a class. They are ${shownList(classes.names)}.`,
      'Choose one, or answer "skip".',
    );
  const [[{ stored: text }], { stamp: guideline }] = [
    await textsAt(task, [number]),
    await guidelinesOf(task),
  ];
  const arrival: Arrival = {
    ...text,
    role: undefined,
    line: 1,
    lease,
    labels: [{ name, labeller, vendor, guideline, kind, tags: tidyTags(tags) }],
  };
  const writer = new LabelWriter(task, new ClassReader(classes, 'the answer', 'fixed'));
  await writer.write([{ arrival, text, isNew: false }]);
  await writer.finish();
  if (writer.tally.answered > 0) await retireOutdated(task);
  return known === undefined ? null : classes.nameOf(known);
}
