import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { z } from 'zod';
import { fetchDirectly, keyIn, whyUnreached } from '../../base/address.js';
import { InputError } from '../../base/errors.js';
import type { OnProgress } from '../../base/progress.js';
import { MAX_CHARACTERS } from '../../text/tokens.js';
import { MOST_CLASSES } from '../examples.js';
import type { LabelScores, OutsideModel, Shape } from './outside-model.js';

// Within TEI's default limits of 32 texts and 2 MB.
const TEXTS_A_REQUEST = 16;
const REQUESTS_AT_ONCE = 4;
const TIMEOUT_MS = 30_000;
const PAUSES_MS = [250, 1000];

const scored = z.object({
  label: z.union([z.string(), z.number()]).transform(String),
  score: z.number().min(0).max(1.001),
});
const reply = z.array(z.union([scored, z.array(scored).min(1)]));

// To TEI, a flat list of two texts is one pair of sentences.
const BODIES = {
  tei: (texts: string[]) => ({ inputs: texts.map((text) => [text]), truncate: true }),
  'hugging-face': (texts: string[]) => ({
    inputs: texts,
    parameters: { top_k: MOST_CLASSES, truncation: true },
  }),
};

/** A classifier behind `POST`, in the shape of Text Embeddings Inference or of Hugging Face's inference API. */
export class Endpoint implements OutsideModel {
  readonly #limit = pLimit(REQUESTS_AT_ONCE);

  constructor(
    readonly address: string,
    readonly shape: Shape,
    readonly keyVariable?: string,
  ) {}

  async score(texts: readonly string[], onProgress?: OnProgress): Promise<LabelScores[]> {
    const scores: LabelScores[] = [];
    // A round at a time, so that a failure ends the work and other callers get their turn.
    while (scores.length < texts.length) {
      onProgress?.({ step: 'Asking the endpoint', done: scores.length, total: texts.length, unit: 'texts' });
      const round = Array.from({ length: REQUESTS_AT_ONCE }, (_, at) => scores.length + at * TEXTS_A_REQUEST)
        .map((first) =>
          texts.slice(first, first + TEXTS_A_REQUEST).map((text) => text.slice(0, MAX_CHARACTERS)),
        )
        .filter((some) => some.length > 0);
      scores.push(...(await this.#limit.map(round, (some) => this.#ask(some))).flat());
    }
    return scores;
  }

  async #ask(texts: string[]): Promise<LabelScores[]> {
    const entries = reply.safeParse(await this.#post(JSON.stringify(BODIES[this.shape](texts)))).data ?? [];
    // A flat list is one text's classes, or the top class of each of several texts.
    const lists = (texts.length === 1 ? [entries] : entries).map((entry) => [entry].flat(2));
    if (lists.length !== texts.length || lists[0].length === 0)
      throw this.#failure('its reply is not a list of labels and scores for each text');
    if (lists.some((list) => list.reduce((total, { score }) => total + score, 0) > 1.05))
      throw this.#failure("a text's scores add up to more than 1, so they are not of one class each");
    return lists;
  }

  async #post(body: string, attempt = 0): Promise<unknown> {
    const key = keyIn(this.keyVariable);
    const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
    let [why, mayPass] = ['', true];
    try {
      const response = await fetchDirectly(this.address, {
        method: 'POST',
        headers,
        body,
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      if (response.ok) return await response.json().catch(() => undefined);
      await response.body?.cancel();
      [why, mayPass] = [
        `it answered HTTP ${response.status}`,
        response.status === 429 || response.status >= 500,
      ];
    } catch (error) {
      why = whyUnreached(error);
    }
    if (!mayPass || attempt === PAUSES_MS.length) throw this.#failure(why);
    await sleep(PAUSES_MS[attempt]);
    return this.#post(body, attempt + 1);
  }

  #failure(why: string): InputError {
    return new InputError(
      'unavailable',
      `The model's endpoint failed: ${why}.`,
      `Check that ${new URL(this.address).host} is up and takes the ${this.shape} shape; "stilltrue model add" has --shape and --key-variable.`,
    );
  }
}
