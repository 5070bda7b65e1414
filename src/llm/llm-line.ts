import pLimit, { type LimitFunction } from 'p-limit';
import type { Completion } from './complete.js';
import type { LlmSettings, Prompt } from './llm-settings.js';

const FAILURES_TO_REST = 5;
const REST_MS = 30_000;

/** The way to one LLM: only so many calls at once, and none for a while after a run of failures. */
export class LlmLine {
  readonly #limit: LimitFunction;
  #failures = { inARow: 0, at: 0, why: '' };

  constructor(
    readonly settings: LlmSettings,
    concurrency: number,
    readonly timeoutMs: number,
  ) {
    this.#limit = pLimit(concurrency);
  }

  /** Why it is being left alone, if it is. */
  get resting(): string | undefined {
    const { inARow, at, why } = this.#failures;
    return inARow >= FAILURES_TO_REST && Date.now() - at < REST_MS ? why : undefined;
  }

  /** Runs `work` when a place is free. Gives undefined, and never runs it, if that takes longer than `patienceMs`. */
  inTurn<Result>(work: () => Promise<Result>, patienceMs?: number): Promise<Result | undefined> {
    return new Promise((resolve, reject) => {
      let isWanted = true;
      const giveUp = () => {
        isWanted = false;
        resolve(undefined);
      };
      const timer = patienceMs && setTimeout(giveUp, patienceMs);
      this.#limit(async () => {
        clearTimeout(timer);
        if (isWanted) resolve(await work());
      }).catch(reject);
    });
  }

  async complete(prompt: Prompt): Promise<Completion> {
    const completion = await (await import('./complete.js')).complete(this.settings, prompt, this.timeoutMs);
    if ('failure' in completion)
      this.#failures = { inARow: this.#failures.inARow + 1, at: Date.now(), why: completion.failure };
    else this.#failures.inARow = 0;
    return completion;
  }
}
