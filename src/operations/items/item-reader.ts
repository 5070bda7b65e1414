import { InputError } from '../../base/errors.js';
import { shownList } from '../../base/shown.js';
import { type AnswerTable, answerTable } from '../../evaluation/answer-table.js';
import { reached } from '../../evaluation/audit-design.js';
import { NEUTRAL, polesOf, SentimentReader } from '../../evaluation/sentiment.js';
import { remembered } from '../../store/snapshots.js';
import type { Cascade } from '../cascade/cascade.js';
import { type Standing, standingAnswers, wentToLlm, withLlm } from '../cascade/standing-answers.js';
import { statusBasis } from '../status/run-status.js';
import { readAudit } from '../workspace/audits.js';
import { yardstickOf } from '../workspace/fresh-audit.js';
import type { Task } from '../workspace/task.js';
import type { Text } from '../workspace/texts.js';

const FEWEST_LABELS = 50;
// No audit labels sentences. Its texts of up to this many characters are the nearest thing.
const SENTENCE_LIKE = 200;

/** A table corrects only answers that were come by as its own were, so there is one for each way. */
interface Tables {
  audit: number | null;
  model?: AnswerTable;
  llm?: AnswerTable;
  sentences?: AnswerTable;
}

const withoutLlm = ({ today }: Standing) => today.index;

export const scaleOf = ({ classes, settings }: Task) => classes.scale(settings.order);

/** What the summaries of a task's items share. */
export class ItemReader {
  readonly #size: number;
  #tables: Tables = { audit: null };

  private constructor(
    readonly task: Task,
    readonly cascade: Cascade,
    readonly poles: readonly number[],
  ) {
    this.#size = poles.includes(NEUTRAL) ? 3 : 2;
  }

  static async open(task: Task): Promise<ItemReader> {
    const scale = scaleOf(task);
    if (!scale || scale.length < 2)
      throw new InputError(
        'conflict',
        `A summary needs classes that run from bad to good, and ${shownList(task.classes.names)} are in no known order.`,
        'Give it with "stilltrue settings TASK --order worst,…,best".',
      );
    const reader = new ItemReader(
      task,
      await (await task.workspace.desk()).cascadeOf(task.name),
      polesOf(scale, task.classes.size),
    );
    reader.#tables = await remembered(task, 'answer tables', statusBasis(task), () => reader.#readAudit());
    return reader;
  }

  get audit(): number | null {
    return this.#tables.audit;
  }

  /** Undefined for no class, which is an abstention. */
  poleOf(index?: number): number | undefined {
    return index === undefined ? undefined : this.poles[index];
  }

  /** The pole of each of an item's texts, and the reader that fits them. */
  async answer(
    item: string,
    texts: readonly Text[],
  ): Promise<{ poles: (number | undefined)[]; sentiment: SentimentReader }> {
    const { model, llm } = this.#tables;
    const answers = await standingAnswers(this.cascade, texts);
    const table = (wentToLlm(answers) && llm) || model;
    return {
      poles: answers.map(table && table === model ? withoutLlm : withLlm).map((index) => this.poleOf(index)),
      sentiment: new SentimentReader(
        this.#size,
        this.task.stored.seed,
        table ? 'audit' : 'label-free',
        table && { table, item },
      ),
    };
  }

  ofSentences(item: string): SentimentReader {
    const { sentences: table } = this.#tables;
    return new SentimentReader(this.#size, this.task.stored.seed, 'label-free', table && { table, item });
  }

  async #readAudit(): Promise<Tables> {
    const batch = await yardstickOf(this.task);
    const members = batch ? (await readAudit(this.task, batch)).rows : [];
    const rows = reached(members, ({ label }) => label !== undefined).filter(
      ({ label }) => label !== undefined,
    );
    if (!batch || rows.length < FEWEST_LABELS) return { audit: null };
    const answers = await standingAnswers(
      this.cascade,
      rows.map(({ text }) => text),
    );
    const judged = (way: typeof withLlm) =>
      rows.map(({ label = 0, probability, text }, at) => ({
        item: text.stored.item,
        label: this.poles[label],
        answer: this.poleOf(way(answers[at])),
        weight: 1 / probability,
      }));
    const brief = judged(withoutLlm).filter((_, at) => rows[at].text.text.length <= SENTENCE_LIKE);
    const model = answerTable(judged(withoutLlm), this.#size);
    return {
      audit: batch.number,
      model,
      llm: wentToLlm(answers) ? answerTable(judged(withLlm), this.#size) : undefined,
      sentences: brief.length < FEWEST_LABELS ? model : answerTable(brief, this.#size),
    };
  }
}
