import { InputError } from './errors.js';
import { printable, reasonOf, shown } from './shown.js';

export const isWebAddress = (text: string) => /^https?:\/\//i.test(text);

/** An address that may be stored and shown. Secrets belong in the environment. */
export function checkedAddress(given: string, { mayHaveQuery = false } = {}): string {
  const url = isWebAddress(given) && URL.canParse(given) ? new URL(given) : undefined;
  if (!url)
    throw new InputError(
      'usage',
      `${shown(given)} is not a web address.`,
      'Start it with http:// or https://.',
    );
  if (url.username || url.password || (url.search && !mayHaveQuery))
    throw new InputError(
      'usage',
      `The address at ${url.host} has a password${mayHaveQuery ? '' : ' or a query'} in it.`,
      mayHaveQuery
        ? 'Leave that out.'
        : 'Leave that out, and name the variable that holds the key with --key-variable.',
    );
  return url.href;
}

/** Never follows a redirect, which would take texts to an address that nobody chose. */
export const fetchDirectly: typeof fetch = (address, init) => fetch(address, { ...init, redirect: 'manual' });

export function keyIn(variable: string | undefined): string | undefined {
  if (variable === undefined) return undefined;
  const key = Object.hasOwn(process.env, variable) ? process.env[variable]?.trim() : undefined;
  if (key && /^[!-~]+$/.test(key)) return key;
  throw new InputError(
    'unavailable',
    `The variable ${printable(variable)} holds no key.`,
    'Set it where Stilltrue runs.',
  );
}

/** Why a request got no reply, in words that can hold nothing of what was sent. */
export function whyUnreached(error: unknown): string {
  if (error instanceof Error && ['TimeoutError', 'AbortError'].includes(error.name)) return 'it timed out';
  const { code, cause } = error as { code?: unknown; cause?: unknown };
  if (typeof code === 'string') return `it could not be reached (${code})`;
  return cause ? whyUnreached(cause) : `it could not be reached (${reasonOf(error)})`;
}
