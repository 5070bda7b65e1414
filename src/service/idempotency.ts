import { createHash } from 'node:crypto';
import { InputError } from '../base/errors.js';
import { claimKey, keepResponse, releaseKey } from '../store/responses.js';
import type { ServingDatabase } from '../store/serving-schema.js';

export { KEY_HOURS } from '../store/responses.js';

export interface KeyedRequest {
  key: string;
  /** Keys of different callers never meet. */
  caller: string | null;
  /** All that the request says. */
  request: unknown;
  /** Its result holds a secret, which must not be stored. */
  isSecret: boolean;
}

const digestOf = (value: unknown) => createHash('sha256').update(JSON.stringify(value)).digest('base64url');

/** Does a write once for each key, and gives a repeat the first result. */
export class Idempotency {
  readonly #running = new Map<string, Promise<unknown>>();

  constructor(readonly db: ServingDatabase) {}

  once(keyed: KeyedRequest, write: () => Promise<unknown>): Promise<unknown> {
    const [key, request] = [digestOf([keyed.caller, keyed.key]), digestOf(keyed.request)];
    const running =
      this.#running.get(key + request) ??
      this.#run(key, request, keyed.isSecret, write).finally(() => this.#running.delete(key + request));
    this.#running.set(key + request, running);
    return running;
  }

  async #run(
    key: string,
    request: string,
    isSecret: boolean,
    write: () => Promise<unknown>,
  ): Promise<unknown> {
    const first = await claimKey(this.db, key, request);
    if (first && first.request !== request)
      throw new InputError(
        'conflict',
        'That Idempotency-Key was used for another request.',
        'Give each request a key of its own.',
      );
    if (first?.response) return JSON.parse(first.response);
    if (first)
      throw new InputError(
        'conflict',
        "The first request with that Idempotency-Key is still running, was cut short, or has a result that can't be shown twice.",
        'See whether it took effect, and if not send it with a new key.',
      );
    try {
      const result = await write();
      if (!isSecret) await keepResponse(this.db, key, JSON.stringify(result));
      return result;
    } catch (error) {
      // A refusal changed nothing, so the key may be tried again. After anything else, nobody knows.
      if (error instanceof InputError && error.code !== 'unavailable') await releaseKey(this.db, key);
      throw error;
    }
  }
}
