import type { IncomingHttpHeaders } from 'node:http';
import type { MiddlewareHandler } from 'hono';
import { InputError } from '../base/errors.js';
import { shown } from '../base/shown.js';
import { count } from '../base/words.js';
import type { Callers } from '../service/callers.js';
import type { Env } from './read-request.js';
import type { ServeSettings } from './serve-options.js';

export const isLoopback = (host: string) => /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/i.test(host);

const OPEN = /^\/(healthz|health|openapi\.json|docs|v1\/tasks\/[^/]+\/health)?$/;
const RELAYED = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-real-ip'];

/** Checks Host and Origin, finds out who is calling, and holds them to the rate. */
export function guard(
  { host: bound, allowHost = [], allowOrigin = [], rate }: ServeSettings,
  callers: Callers,
): MiddlewareHandler<Env> {
  const isOnLoopback = isLoopback(bound);
  const hosts = allowHost.map((name) => name.toLowerCase().replace(/:\d+$/, ''));
  const takeTurn = rateLimiter(rate);
  return async (context, next) => {
    const { headers } = context.env.incoming;
    const { host = '', origin } = headers;
    const name = host.toLowerCase().replace(/:\d+$/, '');
    // A web page can point a name of its own at this machine.
    if (!isLoopback(name) && !hosts.includes(name) && (isOnLoopback || hosts.length > 0))
      throw new InputError(
        'forbidden',
        `This server does not answer to the name ${shown(name)}.`,
        'Add it with --allow-host.',
      );
    const isOwn = origin === undefined || origin.replace(/^https?:\/\//, '') === host;
    if (!isOwn && !allowOrigin.includes(origin))
      throw new InputError(
        'forbidden',
        `Pages from ${shown(origin)} may not call this server.`,
        'Add the origin with --allow-origin.',
      );
    if (!OPEN.test(context.req.path)) {
      const isLocal = isOnLoopback && isLoopback(name) && !RELAYED.some((header) => header in headers);
      const caller = await callers.identify(tokenIn(headers), isLocal);
      context.set('caller', caller);
      takeTurn(caller.name);
    }
    await next();
  };
}

/** Label Studio can send only a name and a password, so the token may be the password. */
function tokenIn({ authorization }: IncomingHttpHeaders): string | undefined {
  if (authorization === undefined) return undefined;
  const [, scheme = '', value = ''] = /^(bearer|basic) +(\S+)$/i.exec(authorization.trim()) ?? [];
  return scheme.toLowerCase() === 'basic'
    ? Buffer.from(value, 'base64')
        .toString()
        .replace(/^[^:]*:/, '')
    : value;
}

/** A token bucket for each caller, which holds a second's worth. */
function rateLimiter(rate: number): (caller: string | null) => void {
  const buckets = new Map<string | null, { left: number; at: number }>();
  return (caller) => {
    const now = performance.now();
    const { left = rate, at = now } = buckets.get(caller) ?? {};
    const filled = Math.min(rate, left + ((now - at) / 1000) * rate);
    if (filled < 1)
      throw new InputError(
        'rate-limited',
        `That is over ${count(rate, 'request')} a second.`,
        'Slow down, or send more texts in each.',
      );
    buckets.set(caller, { left: filled - 1, at: now });
  };
}
