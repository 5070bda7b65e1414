import { InputError } from '../../base/errors.js';
import { sentencesOf, spelledWords } from '../../text/aspects.js';
import { topicWords } from '../../text/topic-words.js';
import type { AspectInput, AspectsResult } from '../items.js';
import type { WorkspaceContext } from '../operation.js';
import { putNamed, removeNamed } from '../workspace/named-settings.js';
import { openTask, resultOn } from '../workspace/task.js';
import { examplesOf } from '../workspace/texts.js';

const LABELLED = 4000;
const MOST_KEYWORDS = 200;

export async function setAspect(
  { task: taskName, name, keywords = [], examples }: AspectInput,
  context: WorkspaceContext,
): Promise<AspectsResult> {
  const task = await openTask(taskName, context);
  const sentences = typeof examples === 'string' ? sentencesOf(examples) : (examples ?? []);
  const learned =
    sentences.length > 0 ? topicWords(sentences, await examplesOf(task, { roles: ['train'] }, LABELLED)) : [];
  const all = [
    ...new Set([name, ...keywords, ...learned].map((phrase) => spelledWords(phrase).join(' '))),
  ].filter(Boolean);
  if (all.length === 0 || all.length > MOST_KEYWORDS)
    throw new InputError(
      'usage',
      `An aspect takes 1 to ${MOST_KEYWORDS} keywords, not ${all.length}.`,
      'Give them with --keywords.',
    );
  return { ...resultOn(task), aspects: await putNamed(task, 'aspects', { name, keywords: all }) };
}

export async function removeAspect(
  input: Pick<AspectInput, 'task' | 'name'>,
  context: WorkspaceContext,
): Promise<AspectsResult> {
  const task = await openTask(input.task, context);
  return { ...resultOn(task), aspects: await removeNamed(task, 'aspects', input.name) };
}
