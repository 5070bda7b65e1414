import { type Context, Hono } from 'hono';
import { cors } from 'hono/cors';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Logger } from 'pino';
import { InputError } from '../base/errors.js';
import { servedOperation } from '../operations/served.js';
import { checkRole } from '../service/access.js';
import type { Callers } from '../service/callers.js';
import { Idempotency } from '../service/idempotency.js';
import type { Service } from '../service/service.js';
import { traceOf } from '../service/trace.js';
import { failureOf, HttpError } from './failures.js';
import { guard } from './guard.js';
import { Metrics } from './metrics.js';
import { IDEMPOTENCY_KEY, openApiDocument } from './openapi.js';
import { otherProtocols } from './other-protocols.js';
import { BODY_BYTES, type Env, readInput } from './read-request.js';
import { referencePage } from './reference-page.js';
import { ROUTES, type Route } from './routes.js';
import type { ServeSettings } from './serve-options.js';
import { teiError } from './tei.js';

type Handler = (context: Context<Env>) => Promise<Response> | Response;

export async function createApp(
  service: Service,
  callers: Callers,
  log: Logger,
  settings: ServeSettings,
): Promise<Hono<Env>> {
  const workspace = await service.workspace();
  const [metrics, idempotency] = [new Metrics(workspace), new Idempotency(workspace.serving)];
  service.on('answered', (result) => metrics.countAnswers(result));

  const operation =
    (route: Route): Handler =>
    async (context) => {
      const [{ name }, caller] = [route, context.get('caller')];
      checkRole(name, caller);
      const input = await readInput(context, route);
      const key = servedOperation(name).access === 'write' ? keyOf(context) : undefined;
      const call = () => service.call(name, input, caller);
      const result = await (key
        ? idempotency.once(
            { key, caller: caller.name, request: [name, input], isSecret: name === 'addToken' },
            call,
          )
        : call());
      if (name === 'revokeToken') callers.forget();
      return context.json(result);
    };
  const document = openApiDocument();
  const reference = referencePage(document);
  const mcp = (await import('../mcp/http.js')).mcpOverHttp(service, { ...settings, mostBytes: BODY_BYTES });
  const handlers: [method: string, path: string, handler: Handler][] = [
    ...ROUTES.map((route): [string, string, Handler] => [route.method, route.path, operation(route)]),
    ...otherProtocols(service, settings.task),
    ['GET', '/healthz', (context) => context.json({ status: 'ok' })],
    [
      'GET',
      '/metrics',
      async (context) => {
        checkRole('status', context.get('caller'));
        return context.body(await metrics.text(), 200, { 'content-type': metrics.registry.contentType });
      },
    ],
    ['GET', '/openapi.json', (context) => context.json(document)],
    ['GET', '/docs', (context) => context.html(reference)],
    ['GET', '/', (context) => context.redirect('docs')],
    ['ALL', '/mcp', (context) => mcp(context.req.raw, context.get('caller'))],
  ];

  const app = new Hono<Env>();
  app.use(async (context, next) => {
    const start = performance.now();
    await next();
    // The route's pattern, since a path can hold an item's name.
    const [route, { status }, ms] = [context.get('route') ?? 'none', context.res, performance.now() - start];
    metrics.countRequest(route, status, ms / 1000);
    if (!settings.quiet)
      log.info(
        {
          route,
          status,
          ms: Math.round(ms * 10) / 10,
          caller: context.get('caller')?.name ?? undefined,
          code: context.get('code'),
        },
        'request',
      );
  });
  if (settings.allowOrigin) app.use(cors({ origin: settings.allowOrigin }));
  app.use(guard(settings, callers));
  addRoutes(app, handlers);
  app.onError((error, context) => {
    const failure = failureOf(error);
    const { status } = failure;
    context.set('code', failure.error.code);
    if (status === 500) log.error({ route: context.get('route'), trace: traceOf(error) }, 'failure');
    if (status === 401) context.header('www-authenticate', 'Bearer');
    if (status === 429 || status === 503) context.header('retry-after', '1');
    return context.json(
      /^(\/v1\/tasks\/[^/]+)?\/predict$/.test(context.req.path)
        ? teiError(failure)
        : { error: failure.error },
      status as ContentfulStatusCode,
    );
  });
  return app;
}

function addRoutes(app: Hono<Env>, handlers: readonly [string, string, Handler][]): void {
  const patternOf = (path: string) => path.replace(/\{(\w+)\}/g, ':$1');
  for (const [method, path, handler] of handlers) {
    const route = `${method} ${path}`;
    app.on(method, patternOf(path), (context) => {
      context.set('route', route);
      return handler(context);
    });
  }
  for (const path of new Set(handlers.map(([, own]) => own))) {
    const allowed = handlers.flatMap(([method, own]) => (own === path ? method : [])).join(', ');
    app.all(patternOf(path), (context) => {
      context.header('allow', allowed);
      throw new HttpError(405, 'usage', `${path} takes ${allowed}.`, 'See /docs.');
    });
  }
  app.all('*', () => {
    throw new InputError('not-found', 'There is no such route.', 'See /docs.');
  });
}

function keyOf(context: Context<Env>): string | undefined {
  const key = context.env.incoming.headers['idempotency-key'];
  if (key === undefined || IDEMPOTENCY_KEY.test(String(key))) return key as string | undefined;
  throw new HttpError(
    400,
    'usage',
    "The Idempotency-Key can't be used.",
    'Give up to 255 ASCII characters with no spaces, such as a UUID.',
  );
}
