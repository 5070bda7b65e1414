import { InputError } from '../../base/errors.js';
import { shown } from '../../base/shown.js';
import { ruleMatcher } from '../../classifier/cascade/match-rules.js';
import { nameKey } from '../../formats/column-names.js';
import { connectionOf } from '../../llm/connection.js';
import { removeConnection, writeConnection } from '../../store/connections.js';
import type { LlmInput, LlmsResult, RuleInput, RulesResult } from '../configure.js';
import type { WorkspaceContext } from '../operation.js';
import { record } from '../workspace/log.js';
import { putNamed, removeNamed } from '../workspace/named-settings.js';
import { changeTask, openTask, resultOn, type Task } from '../workspace/task.js';
import { llmsOf } from './cascade.js';

export async function setLlm(
  { task: name, tier, ...given }: LlmInput,
  context: WorkspaceContext,
): Promise<LlmsResult> {
  const settings = { ...given, ...connectionOf(given) };
  const { url, keyVariable } = settings;
  const notes = [
    `Doubtful texts, the guidelines and some training texts will be sent to ${new URL(url).host}.`,
    ...(keyVariable && !process.env[keyVariable]
      ? [`${keyVariable} is not set here. Set it wherever texts are classified.`]
      : []),
    ...(given.inputPrice + given.outputPrice > 0
      ? []
      : ['It has no prices, so only --daily-calls limits it.']),
  ];
  return changeTask(await openTask(name, context), async (task) => {
    await writeConnection(task, `${tier}-llm`, settings);
    await record(task, 'configured', { did: 'Set', what: 'LLM', name: `${tier}: ${given.model}` });
    return llmsResult(task, notes);
  });
}

export async function removeLlm(
  { task: name, tier }: Pick<LlmInput, 'task' | 'tier'>,
  context: WorkspaceContext,
): Promise<LlmsResult> {
  return changeTask(await openTask(name, context), async (task) => {
    if (!(await llmsOf(task)).has(`${tier}-llm`))
      throw new InputError(
        'not-found',
        `The task has no ${tier} LLM.`,
        '"stilltrue cascade" shows those that it has.',
      );
    await removeConnection(task, `${tier}-llm`);
    await record(task, 'configured', { did: 'Removed', what: 'LLM', name: tier });
    return llmsResult(task);
  });
}

async function llmsResult(task: Task, notes: string[] = []): Promise<LlmsResult> {
  return {
    ...resultOn(task, notes),
    llms: [...(await llmsOf(task))].map(([tier, settings]) => ({ tier, ...settings })),
  };
}

export async function setRule(
  { task: name, ...rule }: RuleInput,
  context: WorkspaceContext,
): Promise<RulesResult> {
  const tests = [rule.below, rule.above, rule.equals].some((test) => test !== undefined);
  if (tests !== (rule.column !== undefined) || (!tests && rule.pattern === undefined))
    throw new InputError(
      'usage',
      'A rule needs a condition.',
      'Give --pattern, or --column with --below, --above or --equals.',
    );
  if ((rule.class === undefined) === (rule.to === undefined))
    throw new InputError(
      'usage',
      'A rule either answers a text or sends it on.',
      'Give one of --class and --to.',
    );
  if (['text', 'id', 'time'].includes(nameKey(rule.column ?? '')))
    throw new InputError(
      'usage',
      `A rule can't test the column ${shown(rule.column)}.`,
      'Name another, or use --pattern for the text.',
    );
  const match = ruleMatcher([rule]);
  if (!tests && match({ text: '' }) && match({ text: '\ufffd' }))
    throw new InputError(
      'usage',
      'That pattern matches every text.',
      'Make it narrower, and anchor it with ^ and $.',
    );
  const task = await openTask(name, context);
  const own =
    rule.class === undefined ? rule : { ...rule, class: task.classes.names[task.classes.find(rule.class)] };
  const notes =
    rule.to?.endsWith('llm') && (await llmsOf(task)).size === 0
      ? ['The task has no LLM, so those texts abstain until it has one.']
      : [];
  return { ...resultOn(task, notes), rules: await putNamed(task, 'rules', own) };
}

export async function removeRule(
  input: { task: string; name: string },
  context: WorkspaceContext,
): Promise<RulesResult> {
  const task = await openTask(input.task, context);
  return { ...resultOn(task), rules: await removeNamed(task, 'rules', input.name) };
}
