// `stilltrue/client`. It needs only `fetch`, so it also runs in a browser or at the edge.
import type { InputErrorCode } from '../base/errors.js';
import type { InputOf, OutputOf, ServedName } from '../operations/served.js';
import { ROUTES, type Route } from './routes.js';

export interface ClientOptions {
  url: string;
  token?: string;
  fetch?: typeof fetch;
}

export interface CallOptions {
  /** Makes a write safe to send again. */
  idempotencyKey?: string;
  signal?: AbortSignal;
}

/** One method for each operation of `/openapi.json`, under its id. */
export type Client = {
  [Name in ServedName]: (
    ...call: object extends InputOf<Name>
      ? [input?: InputOf<Name>, options?: CallOptions]
      : [input: InputOf<Name>, options?: CallOptions]
  ) => Promise<OutputOf<Name>>;
};

/** The server said no. */
export class ApiError extends Error {
  override readonly name = 'ApiError';

  constructor(
    readonly status: number,
    readonly code: InputErrorCode | 'internal',
    message: string,
  ) {
    super(message);
  }
}

export function createClient({ url, token, fetch: send = fetch }: ClientOptions): Client {
  async function call(
    { method, path, inPath, hasBody }: Route,
    input: Record<string, unknown> = {},
    { idempotencyKey, signal }: CallOptions = {},
  ) {
    const rest = Object.entries(input).filter(
      ([field, value]) => !inPath.includes(field) && value !== undefined,
    );
    const address = new URL(
      url.replace(/\/+$/, '') +
        path.replace(/\{(\w+)\}/g, (_, field) => encodeURIComponent(String(input[field]))),
    );
    if (!hasBody) for (const [field, value] of rest) address.searchParams.set(field, String(value));
    const headers = {
      ...(hasBody && { 'content-type': 'application/json' }),
      ...(token && { authorization: `Bearer ${token}` }),
      ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
    };
    const response = await send(address, {
      method,
      headers,
      signal,
      body: hasBody ? JSON.stringify(Object.fromEntries(rest)) : undefined,
    });
    if (response.ok) return response.json();
    // A proxy in between has errors of its own.
    const { error } = await response.json().catch(() => ({}));
    throw new ApiError(
      response.status,
      error?.code ?? 'internal',
      error?.message ?? `${address.origin} answered HTTP ${response.status}.`,
    );
  }
  const methods = ROUTES.map((route) => [
    route.name,
    (input?: never, options?: CallOptions) => call(route, input, options),
  ]);
  return Object.fromEntries(methods);
}
