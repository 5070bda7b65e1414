import { InputError } from '../../base/errors.js';
import { shownList } from '../../base/shown.js';
import { type AnswerTable, answerTable } from '../../evaluation/answer-table.js';
import { reached } from '../../evaluation/audit-design.js';
import { NEUTRAL, polesOf, SentimentReader } from '../../evaluation/sentiment.js';
import { remembered } from '../../store/snapshots.js';
import type { Cascade } from '../cascade/cascade.js';
import { standingAnswers } from '../cascade/standing-answers.js';
import { statusBasis } from '../status/run-status.js';
import { readAudit } from '../workspace/audits.js';
import { yardstickOf } from '../workspace/fresh-audit.js';
import type { Task } from '../workspace/task.js';

const FEWEST_LABELS = 50;
// No audit labels sentences. Its texts of up to this many characters are the nearest thing.
const SENTENCE_LIKE = 200;

/** What the summaries of a task's items share. */
export interface ItemReader {
  task: Task;
  cascade: Cascade;
  /** Undefined for no class, which is an abstention. */
  poleOf(index?: number): number | undefined;
  audit: number | null;
  ofTexts(item: string): SentimentReader;
  ofSentences(item: string): SentimentReader;
}

export const scaleOf = ({ classes, settings }: Task) => classes.scale(settings.order);

export async function openItemReader(task: Task): Promise<ItemReader> {
  const scale = scaleOf(task);
  if (!scale || scale.length < 2)
    throw new InputError(
      'conflict',
      `A summary needs classes that run from bad to good, and ${shownList(task.classes.names)} are in no known order.`,
      'Give it with "stilltrue settings TASK --order worst,…,best".',
    );
  const poles = polesOf(scale, task.classes.size);
  const poleOf = (index?: number) => (index === undefined ? undefined : poles[index]);
  const size = poles.includes(NEUTRAL) ? 3 : 2;
  const cascade = await (await task.workspace.desk()).cascadeOf(task.name);

  const { audit, table, short } = await remembered(
    task,
    'answer table',
    statusBasis(task),
    async (): Promise<{ audit: number | null; table?: AnswerTable; short?: AnswerTable }> => {
      const batch = await yardstickOf(task);
      const members = batch ? (await readAudit(task, batch)).rows : [];
      const rows = reached(members, ({ label }) => label !== undefined).filter(
        ({ label }) => label !== undefined,
      );
      if (!batch || rows.length < FEWEST_LABELS) return { audit: null };
      const answers = await standingAnswers(
        cascade,
        rows.map(({ text }) => text),
        task.live,
      );
      const judged = rows.map(({ label = 0, probability, text }, at) => ({
        item: text.stored.item,
        label: poles[label],
        answer: poleOf(answers[at].index),
        weight: 1 / probability,
      }));
      const brief = judged.filter((_, at) => rows[at].text.text.length <= SENTENCE_LIKE);
      return {
        audit: batch.number,
        table: answerTable(judged, size),
        short: answerTable(brief.length < FEWEST_LABELS ? judged : brief, size),
      };
    },
  );
  const { seed } = task.stored;
  return {
    task,
    cascade,
    poleOf,
    audit,
    ofTexts: (item) =>
      new SentimentReader(size, seed, table ? 'audit' : 'label-free', table && { table, item }),
    ofSentences: (item) => new SentimentReader(size, seed, 'label-free', short && { table: short, item }),
  };
}
