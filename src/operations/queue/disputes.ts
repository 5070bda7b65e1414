import { InputError } from '../../base/errors.js';
import { shown } from '../../base/shown.js';
import { lastOfEach } from '../../labelling/settle-labels.js';
import { labelsOf } from '../../store/labels.js';
import { findTexts } from '../../store/texts.js';
import { listDisputes, replaceFor } from '../../store/triage.js';
import { pageOf } from '../fields.js';
import type { WorkspaceContext } from '../operation.js';
import type { DisputeList, DisputesInput, RulingInput } from '../queue.js';
import { addExample, guidelinesOf } from '../workspace/guidelines.js';
import { changeTask, openTask, resultOn } from '../workspace/task.js';
import { textsAt } from '../workspace/texts.js';
import { asExpert } from './labeller-id.js';
import { storeAnswer } from './store-answer.js';

/** An expert sees the answers, but not whose they are, and never the model's. */
export async function showDisputes(input: DisputesInput, context: WorkspaceContext): Promise<DisputeList> {
  const task = await openTask(input.task, context);
  await asExpert(task);
  const all = await listDisputes(task);
  const [page, nextCursor] = pageOf(all, input);
  const numbers = page.map(({ text }) => text);
  const [texts, labels] = [await textsAt(task, numbers), await labelsOf(task, numbers)];
  const disputes = page.map(({ text, reason }, at) => ({
    id: texts[at].id,
    text: texts[at].text,
    reason,
    labels: lastOfEach((labels.get(text) ?? []).filter(({ kind }) => kind !== 'check')).map((own) =>
      own.class === null ? null : task.classes.nameOf(own.class),
    ),
  }));
  return { ...resultOn(task), total: all.length, disputes, nextCursor };
}

export async function rule(
  { task: name, id, label, tags, example, labeller }: RulingInput,
  context: WorkspaceContext,
) {
  return changeTask(await openTask(name, context), async (task) => {
    const expert = await asExpert(task, labeller);
    const [text] = await findTexts(task, 'id', [id]);
    if (!text)
      throw new InputError(
        'not-found',
        `No text has the id ${shown(id)}.`,
        '"stilltrue queue disputes" lists those that wait.',
      );
    if (example && (text.role === 'audit' || text.role === 'anchor'))
      throw new InputError(
        'conflict',
        `That text is an ${text.role === 'audit' ? "audit's" : 'anchor'}, whose answer must not be shown to labellers or LLMs.`,
        'Rule without --example.',
      );
    const ruled = await storeAnswer(task, text.number, {
      name: label,
      tags,
      labeller: expert,
      vendor: null,
      kind: 'ruling',
    });
    await replaceFor(task, 'disputes', [text.number], []);
    if (example && ruled !== null) await addExample(task, { text: text.number, why: example });
    return { ...resultOn(task), id, label: ruled, guidelines: (await guidelinesOf(task)).version };
  });
}
