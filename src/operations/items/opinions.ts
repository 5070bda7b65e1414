import { Calendar, DAY } from '../../base/calendar.js';
import { InputError } from '../../base/errors.js';
import { excerpt } from '../../base/words.js';
import { FEWEST_TEXTS } from '../../evaluation/sentiment.js';
import { wilson } from '../../stats/proportion.js';
import { countsSince } from '../../store/days.js';
import { addOpinions, answerSpotCheck, type Opinion, opinionsSince } from '../../store/opinions.js';
import { itemsOf } from '../../store/texts.js';
import { storable } from '../import/arrival.js';
import type { Disagreement, FeedbackInput, OpinionResult, SpotCheckInput, SpotChecks } from '../items.js';
import type { WorkspaceContext } from '../operation.js';
import { changeTask, openTask, resultOn, type Task } from '../workspace/task.js';
import { randomKey, textsAt } from '../workspace/texts.js';
import { ItemReader } from './item-reader.js';
import { findItem } from './list-items.js';
import { summariseItem } from './summarise-item.js';

const JUDGED_DAYS = 28;
const TEXTS_SHOWN = 10;
// Two of two would be "credibly" over any bar.
const FEWEST_JUDGED = 10;
const QUIETLY = { isQuiet: true };

type Drawn = Pick<SpotChecks['waiting'][number], 'verdict' | 'summary'> & { texts: number[] };

const answerOf = ({ workspace }: Task, { opinion, comment }: Omit<FeedbackInput, 'item'>) => ({
  agrees: opinion === 'agree' ? (1 as const) : (0 as const),
  answered: workspace.now(),
  comment: comment === undefined ? null : storable(comment),
});

export async function recordFeedback(
  input: FeedbackInput,
  context: WorkspaceContext,
): Promise<OpinionResult> {
  const task = await openTask(input.task, context);
  const answer = answerOf(task, input);
  const opinion = {
    kind: 'feedback' as const,
    item: await findItem(task, input.item),
    time: answer.answered,
    version: task.live,
    detail: null,
  };
  await changeTask(task, (locked) => addOpinions(locked, [{ ...opinion, ...answer }]), QUIETLY);
  return { ...resultOn(task), disagreement: await disagreementOf(task) };
}

export async function recordSpotCheck(
  input: SpotCheckInput,
  context: WorkspaceContext,
): Promise<OpinionResult> {
  const task = await openTask(input.task, context);
  if (!(await answerSpotCheck(task, input.check, answerOf(task, input))))
    throw new InputError(
      'not-found',
      `There is no spot check ${input.check}.`,
      '"stilltrue spot-check draw" lists those that wait.',
    );
  return { ...resultOn(task), disagreement: await disagreementOf(task) };
}

export async function showSpotChecks(
  input: { task: string },
  context: WorkspaceContext,
): Promise<SpotChecks> {
  const task = await openTask(input.task, context);
  const drawn = await drawSpotChecks(task);
  const waiting: SpotChecks['waiting'] = [];
  for (const { number, item, detail, agrees } of await thisWeeks(task)) {
    const { texts, ...said } = detail as Drawn;
    if (agrees === null)
      waiting.push({
        check: number,
        item,
        ...said,
        texts: (await textsAt(task, texts)).map(({ text }) => excerpt(text, 500)),
      });
  }
  return { ...resultOn(task), drawn, waiting, disagreement: await disagreementOf(task) };
}

const weekOf = ({ settings, workspace }: Task) => new Calendar(settings.timeZone).weekOf(workspace.now());

export const thisWeeks = (task: Task) => opinionsSince(task, 'spot-check', weekOf(task).since);

/** A random few of the items that have a verdict, once a week. Returns how many it drew. */
export async function drawSpotChecks(task: Task): Promise<number> {
  const { settings, stored, workspace, onProgress } = task;
  const items = (await itemsOf(task)).filter(({ texts }) => texts >= FEWEST_TEXTS);
  if (items.length === 0 || settings.spotChecks === 0 || (await thisWeeks(task)).length > 0) return 0;
  const [reader, { since }] = [await ItemReader.open(task), weekOf(task)];
  const inOrder = items
    .map(({ item }) => ({ item, key: randomKey(item, stored.seed, since) }))
    .sort((a, b) => a.key - b.key);
  const checks: Omit<Opinion, 'number'>[] = [];
  for (const { item } of inOrder.slice(0, 10 * settings.spotChecks)) {
    onProgress?.({ step: 'Summarising items', done: checks.length, total: settings.spotChecks });
    const { verdict, summary, said } = await summariseItem(reader, item);
    if (verdict === 'too-few') continue;
    const detail: Drawn = {
      verdict,
      summary,
      texts: said.slice(0, TEXTS_SHOWN).map(({ from }) => from.stored.number),
    };
    const blank = { agrees: null, answered: null, comment: null };
    if (
      checks.push({
        kind: 'spot-check',
        item,
        time: workspace.now(),
        version: task.live,
        detail,
        ...blank,
      }) === settings.spotChecks
    )
      break;
  }
  const store = async (locked: Task) =>
    (await thisWeeks(locked)).length > 0 ? 0 : addOpinions(locked, checks).then(() => checks.length);
  return changeTask(task, store, QUIETLY);
}

/** Those who disagree speak up more than those who agree, so pushback counts against every summary that was shown. */
export async function disagreementOf(task: Task): Promise<Disagreement> {
  const { workspace, settings } = task;
  const since = workspace.now() - JUDGED_DAYS * DAY;
  const rateOf = async (kind: Opinion['kind'], shown: number, basis: 'audit' | 'all-rows') => {
    const given = (await opinionsSince(task, kind, since)).filter(({ agrees }) => agrees !== null);
    const [disagreed, of] = [given.filter(({ agrees }) => !agrees).length, Math.max(shown, given.length)];
    const rate = of >= FEWEST_JUDGED ? { ...wilson(disagreed / of, of), basis } : null;
    return { disagreed, of, rate, tooHigh: rate !== null && rate.low > settings.maxDisagreement };
  };
  const { summaries } = await countsSince(
    workspace.serving,
    task.task,
    new Calendar(settings.timeZone).dayOf(since),
  );
  return {
    spotChecks: await rateOf('spot-check', 0, 'audit'),
    feedback: await rateOf('feedback', summaries, 'all-rows'),
  };
}
