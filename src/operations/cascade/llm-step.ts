import { createHash } from 'node:crypto';
import { Calendar } from '../../base/calendar.js';
import type { AbstainReason } from '../../base/tiers.js';
import {
  type Brief,
  EXAMPLES,
  PROMPT_RECIPE,
  promptFor,
  readReply,
} from '../../classifier/cascade/prompt.js';
import type { LlmLine } from '../../llm/llm-line.js';
import { costAtMost } from '../../llm/llm-settings.js';
import { addToDay } from '../../store/days.js';
import type { NearTexts } from '../../text/near-texts.js';
import type { Task } from '../workspace/task.js';
import type { LabelledText } from '../workspace/texts.js';
import { CachedReply } from './reply-cache.js';

export interface LlmOutcome {
  index?: number;
  reason?: AbstainReason;
  cached?: 'exact' | 'near';
  cost: number;
  /** Why it failed, in words that hold no text. */
  failure?: string;
}

const outcomeOf = (reply: string | number) =>
  Number.isInteger(Number(reply)) ? { index: Number(reply) } : { reason: reply as AbstainReason };

/** One LLM as a step of a task's cascade: the cache first, then a call if the day's budget allows it. */
export class LlmStep {
  /** The model and the version of its prompt, as every answer records them. */
  readonly source: string;
  readonly #versions: string;
  readonly #calendar: Calendar;
  readonly #asking = new Map<string, Promise<LlmOutcome>>();

  constructor(
    readonly task: Task,
    readonly line: LlmLine,
    readonly brief: Brief,
    readonly examples: () => Promise<NearTexts<LabelledText>>,
  ) {
    const { provider, url, model, maxTokens } = line.settings;
    const prompt = createHash('sha256')
      .update(JSON.stringify([PROMPT_RECIPE, brief]))
      .digest('hex')
      .slice(0, 8);
    this.source = `${model}, prompt ${prompt}`;
    this.#versions = JSON.stringify([task.live, provider, url, maxTokens, this.source]);
    this.#calendar = new Calendar(task.settings.timeZone);
  }

  /** A `patient` caller waits any time for its turn. */
  async ask(text: string, predicted: number | undefined, patient: boolean): Promise<LlmOutcome> {
    const cache = new CachedReply(this.task, this.#versions, text, predicted);
    const same = this.#asking.get(cache.key);
    if (same) {
      const outcome = await same;
      const isReply =
        outcome.index !== undefined || outcome.reason === 'llm-unsure' || outcome.reason === 'llm-invalid';
      return { ...outcome, cost: 0, cached: isReply ? (outcome.cached ?? 'exact') : undefined };
    }
    const asking = this.#ask(cache, patient).finally(() => this.#asking.delete(cache.key));
    this.#asking.set(cache.key, asking);
    return asking;
  }

  async #ask(cache: CachedReply, patient: boolean): Promise<LlmOutcome> {
    const cachedOr = async (otherwise: () => Promise<LlmOutcome | undefined>) => {
      const found = await cache.find();
      return found ? { ...outcomeOf(found.reply), cached: found.cached, cost: 0 } : otherwise();
    };
    // A near-duplicate may have been answered while this text waited.
    const inTurn = () =>
      this.line.inTurn(() => cachedOr(() => this.#call(cache)), patient ? undefined : this.line.timeoutMs);
    return (await cachedOr(inTurn)) ?? { reason: 'llm-busy', cost: 0 };
  }

  /** The most that the call could cost is set aside first, so that calls side by side can't pass the budget. */
  async #call(cache: CachedReply): Promise<LlmOutcome> {
    const { task, line } = this;
    const { workspace, settings } = task;
    if (line.resting) return { reason: 'llm-failed', failure: line.resting, cost: 0 };
    const prompt = promptFor(this.brief, (await this.examples()).nearest(cache.text, EXAMPLES), cache.text);
    const today = { task: task.task, day: this.#calendar.dayOf(workspace.now()) };
    const reserved = costAtMost(line.settings, prompt);
    const caps = { calls: settings.dailyCalls, cost: settings.dailyBudget };
    if (!(await addToDay(workspace.serving, today, { calls: 1, cost: reserved }, caps))) {
      await addToDay(workspace.serving, today, { refusals: 1 });
      return { reason: 'budget-spent', cost: 0 };
    }
    const { cost, ...completion } = await line.complete(prompt);
    await addToDay(workspace.serving, today, {
      cost: cost - reserved,
      failures: Number('failure' in completion),
    });
    if ('failure' in completion) return { reason: 'llm-failed', failure: completion.failure, cost };
    const reply = readReply(completion.text, this.brief.classes);
    // The server may be mended by the next try.
    if (reply !== 'llm-invalid') await cache.keep(String(reply));
    return { ...outcomeOf(reply), cost };
  }
}
