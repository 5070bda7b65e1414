import { InputError } from '../base/errors.js';
import type { Database } from '../store/schema.js';
import { hashOfToken, listTokens, type StoredToken } from '../store/tokens.js';
import type { Caller } from './access.js';

const FRESH_MS = 500;

/** Anybody on this machine, while the workspace has never had a token. */
const NEIGHBOUR: Caller = { name: null, role: 'admin', mayReach: false };

/** Tells who is calling, from a copy of the tokens that is never more than a moment old. */
export class Callers {
  #copy?: { made: number; tokens: Promise<Map<string, StoredToken>> };

  constructor(readonly db: Database) {}

  /** `isLocal` says that the request came straight from this machine. */
  async identify(token: string | undefined, isLocal: boolean): Promise<Caller> {
    const hash = token === undefined ? '' : hashOfToken(token);
    let tokens = await this.#tokens(FRESH_MS);
    // It may have been made just now.
    if (token !== undefined && !tokens.has(hash)) tokens = await this.#tokens(FRESH_MS / 25);
    const found = tokens.get(hash);
    if (found?.revoked === null)
      return { name: found.name, role: found.role, mayReach: found.role === 'admin' };
    if (token === undefined && isLocal && tokens.size === 0) return NEIGHBOUR;
    throw new InputError(
      'unauthorised',
      token === undefined ? 'This request needs a token.' : 'The token is unknown, or has been revoked.',
      'Make one with "stilltrue token add", and send it as "Authorization: Bearer TOKEN".',
    );
  }

  async hasTokens(): Promise<boolean> {
    return [...(await this.#tokens(0)).values()].some(({ revoked }) => revoked === null);
  }

  forget(): void {
    this.#copy = undefined;
  }

  #tokens(oldest: number): Promise<Map<string, StoredToken>> {
    const now = performance.now();
    if (!this.#copy || now - this.#copy.made >= oldest)
      this.#copy = {
        made: now,
        tokens: listTokens(this.db).then((all) => new Map(all.map((token) => [token.hash, token]))),
      };
    return this.#copy.tokens;
  }
}
