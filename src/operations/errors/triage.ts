import { CAUSE_NAMES, CAUSES } from '../../base/causes.js';
import { InputError } from '../../base/errors.js';
import { shown } from '../../base/shown.js';
import { count } from '../../base/words.js';
import { explainMistakes } from '../../diagnosis/diagnose.js';
import { type Explained, toMistake } from '../../diagnosis/propose-causes.js';
import { findTexts } from '../../store/texts.js';
import { fillRegressionSet, readCauses, replaceFor } from '../../store/triage.js';
import { NearTexts } from '../../text/near-texts.js';
import { Cascade } from '../cascade/cascade.js';
import { LlmStep } from '../cascade/llm-step.js';
import type { ConfirmInput } from '../errors.js';
import type { WorkspaceContext } from '../operation.js';
import type { Step } from '../workspace/steps.js';
import { changeTask, nextOn, openTask, resultOn, type Task } from '../workspace/task.js';
import { diagnoseVersion, examine } from './examine.js';

const AT_A_TIME = 50;
const BRIEF = {
  classes: CAUSE_NAMES,
  guidelines: [
    "Each text comes with its label and a classifier's different answer. Name the cause of the difference.",
    ...CAUSE_NAMES.map((name) => `${name}: ${CAUSES[name][0]}`),
  ].join('\n'),
};

type Input = { task: string; version?: number };

export async function showErrors(input: Input, context: WorkspaceContext) {
  const task = await openTask(input.task, context);
  const examined = await examine(task, input.version);
  const [found, { version }] = [await diagnoseVersion(task, examined), examined.version];
  const step: Step =
    !found.noise && found.mistakes >= 10 && examined.isFresh && version === task.live
      ? {
          action: 'label',
          message: "Have some mistakes relabelled blind, to see how many are the labels' own.",
          command: ['sample', [], { for: 'relabel' }],
        }
      : found.plan.some(({ mistakes, confirmed }) => confirmed < mistakes)
        ? {
            action: 'label',
            message: 'Confirm or change the proposed causes.',
            command: ['errors review', [version]],
          }
        : { action: 'none', message: 'Take the plan from the top.', command: null };
  return {
    ...resultOn(task, examined.notes),
    version,
    on: examined.sample.name,
    ...found,
    next: nextOn(task, step),
  };
}

/** Asks the strongest LLM about the mistakes that no person has spoken of, within the day's budget. */
async function withLlmCauses(
  task: Task,
  mistakes: readonly Explained[],
  notes: string[],
): Promise<Explained[]> {
  const { llms } = await Cascade.open(task);
  const line = (llms.get('strong-llm') ?? llms.get('cheap-llm'))?.line;
  if (!line) return [...mistakes];
  const [llm, { names }] = [new LlmStep(task, line, BRIEF, async () => new NearTexts()), task.classes];
  let unanswered = 0;
  const read = await Promise.all(
    mistakes.map(async (one): Promise<Explained> => {
      if (one.isFirm) return one;
      const question = `Label: ${names[one.label]}. Answer: ${names[one.predicted]}. Text: ${one.row.text}`;
      const { index } = await llm.ask(question, one.label * names.length + one.predicted, true);
      if (index === undefined) unanswered++;
      return index === undefined
        ? one
        : { ...one, cause: CAUSE_NAMES[index], by: 'llm', why: 'The LLM read it.' };
    }),
  );
  if (unanswered > 0) notes.push(`The LLM gave no cause for ${count(unanswered, 'mistake')}.`);
  return read;
}

export async function reviewErrors(input: Input, context: WorkspaceContext) {
  const task = await openTask(input.task, context);
  const { cases, texts, subject, notes } = await examine(task, input.version);
  const open = (await explainMistakes(cases, subject)).mistakes.filter(({ by }) => by !== 'person');
  const listed = await withLlmCauses(task, open.slice(0, AT_A_TIME), notes);
  const numbers = new Map(texts.map(({ id, stored }) => [id, stored.number]));
  await changeTask(
    task,
    async (locked) => {
      const stored = await readCauses(locked);
      const proposed = [...stored.values()].filter(({ source }) => source !== 'person');
      const rows = listed
        .map(({ id, cause, by }) => ({
          text: numbers.get(id) ?? 0,
          cause,
          source: by,
          regression: 0 as const,
        }))
        .filter(({ text }) => stored.get(text)?.source !== 'person');
      await replaceFor(
        locked,
        'causes',
        proposed.map(({ text }) => text),
        rows,
      );
    },
    { isQuiet: true },
  );
  const step: Step =
    listed.length > 0
      ? {
          action: 'label',
          message: 'Change those that are wrong, with --ids and --cause. Then confirm the rest.',
          command: ['errors confirm'],
        }
      : { action: 'none', message: 'Every cause is confirmed.', command: ['errors show'] };
  return {
    ...resultOn(task, notes),
    mistakes: listed.map((one) => toMistake(one, task.classes.names)),
    unconfirmed: open.length,
    next: nextOn(task, step),
  };
}

export async function confirmCauses(
  { task: name, ids, cause, regression }: ConfirmInput,
  context: WorkspaceContext,
) {
  if (!ids && (cause || regression))
    throw new InputError(
      'usage',
      `--${cause ? 'cause' : 'regression'} is for particular texts.`,
      'Name them with --ids.',
    );
  return changeTask(await openTask(name, context), async (task) => {
    const [stored, texts] = [await readCauses(task), await findTexts(task, 'id', ids ?? [])];
    const named = [...new Set(ids)].map((id) => {
      const text = texts.find((own) => own.id === id);
      if (!text || text.class === null)
        throw new InputError(
          'not-found',
          `There is no labelled text with the id ${shown(id)}.`,
          'Take the ids from "stilltrue errors review".',
        );
      const before = stored.get(text.number);
      const chosen = cause ?? before?.cause;
      if (!chosen)
        throw new InputError(
          'usage',
          `No cause has been proposed for ${shown(id)}.`,
          'Give one with --cause.',
        );
      return {
        text: text.number,
        cause: chosen,
        regression: regression ? (1 as const) : (before?.regression ?? 0),
      };
    });
    const chosen = ids ? named : [...stored.values()].filter(({ source }) => source !== 'person');
    await replaceFor(
      task,
      'causes',
      chosen.map(({ text }) => text),
      chosen.map((row) => ({ ...row, source: 'person' })),
    );
    await fillRegressionSet(task);
    const isHeld = regression && texts.some(({ role }) => role !== 'train' && role !== 'regression');
    return {
      ...resultOn(
        task,
        isHeld ? ['A text in an audit or the test set joins the regression set when that is retired.'] : [],
      ),
      confirmed: chosen.length,
    };
  });
}
