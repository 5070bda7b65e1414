import { InputError } from '../../base/errors.js';
import { MOST_GUIDELINE_CHARACTERS } from '../../classifier/cascade/prompt.js';
import { readWholeText } from '../../formats/whole-text.js';
import type { GuidelinesInput, GuidelinesResult } from '../guidelines.js';
import { storable } from '../import/arrival.js';
import type { WorkspaceContext } from '../operation.js';
import { examplesIn, guidelinesOf } from '../workspace/guidelines.js';
import { record } from '../workspace/log.js';
import { changeTask, openTask, resultOn, type Task, Unchanged } from '../workspace/task.js';

export async function showGuidelines(
  input: { task: string },
  context: WorkspaceContext,
): Promise<GuidelinesResult> {
  return resultOf(await openTask(input.task, context));
}

async function resultOf(task: Task): Promise<GuidelinesResult> {
  const { version, text, examples } = await guidelinesOf(task);
  return { ...resultOn(task), version, text, examples: await examplesIn(task, examples) };
}

export async function setGuidelines(
  input: GuidelinesInput,
  context: WorkspaceContext,
): Promise<GuidelinesResult> {
  if ((input.text === undefined) === (input.file === undefined))
    throw new InputError('usage', 'The guidelines must come from one place.', 'Give a file, or --text.');
  const given = input.file ? await readWholeText(input.file, MOST_GUIDELINE_CHARACTERS) : (input.text ?? '');
  const text = storable(given).replace(/\r\n?/g, '\n').trim().normalize();
  return changeTask(await openTask(input.task, context), async (task) => {
    const before = await guidelinesOf(task);
    if (text === (before.text ?? '') && !input.dropExamples) return new Unchanged(await resultOf(task));
    await record(task, 'guidelines', {
      version: before.version + 1,
      text,
      examples: input.dropExamples ? [] : before.examples,
    });
    return resultOf(task);
  });
}
