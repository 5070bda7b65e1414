import { InputError } from '../../base/errors.js';
import { excerpt } from '../../base/words.js';
import { readLog, record } from './log.js';
import type { LogEntries } from './log-entries.js';
import type { Task } from './task.js';
import { textsAt } from './texts.js';

type Examples = NonNullable<LogEntries['guidelines']['examples']>;

const MOST_EXAMPLES = 50;

/** `stamp` is what labels record: the version in which the words last changed, since an example changes no rule. */
export async function guidelinesOf(
  task: Task,
): Promise<{ version: number; text: string | null; examples: Examples; stamp: string | null }> {
  const versions = (await readLog(task, 'guidelines')).map(({ detail }) => detail);
  const { version = 0, text = '', examples = [] } = versions.at(-1) ?? {};
  const worded = versions.findLastIndex((own) => own.text !== text) + 2;
  return { version, text: text || null, examples, stamp: text ? `v${worded}` : null };
}

/** The examples with their texts and their classes as they stand. */
export async function examplesIn(task: Task, examples: Examples) {
  const texts = new Map(
    (
      await textsAt(
        task,
        examples.map(({ text }) => text),
      )
    ).map((text) => [text.stored.number, text]),
  );
  return examples.flatMap(({ text: number, why }) => {
    const { id = '', text = '', label } = texts.get(number) ?? {};
    return label === undefined ? [] : { id, text: excerpt(text, 500), label, why };
  });
}

export async function addExample(task: Task, example: Examples[number]): Promise<void> {
  const { version, text, examples } = await guidelinesOf(task);
  const others = examples.filter((own) => own.text !== example.text);
  if (others.length === MOST_EXAMPLES)
    throw new InputError(
      'over-limit',
      `The guidelines have ${MOST_EXAMPLES} examples.`,
      'Work them into the words, with "stilltrue guidelines set --drop-examples".',
    );
  await record(task, 'guidelines', {
    version: version + 1,
    text: text ?? '',
    examples: [...others, example],
  });
}
