import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, Server as Listener } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import { InputError } from '../base/errors.js';
import { printable, reasonOf } from '../base/shown.js';
import { openCatalogues } from '../operations/taste/catalogue.js';
import { openTask, openTasks } from '../operations/workspace/task.js';
import { OWNER } from '../service/access.js';
import { Callers } from '../service/callers.js';
import { startSchedule } from '../service/schedule.js';
import { Service } from '../service/service.js';
import { traceOf } from '../service/trace.js';
import { createApp } from './app.js';
import { isLoopback } from './guard.js';
import type { ServeSettings } from './serve-options.js';

export interface RunningServer {
  url: string;
  tasks: string[];
  catalogues: string[];
  /** Whether requests need a token. */
  hasTokens: boolean;
  /** Takes no more requests, gives those in hand 20 seconds, and stores all that was answered. */
  close(): Promise<void>;
}

const GRACE_MS = 20_000;
// Longer than a load balancer keeps an idle connection, so that it is never ours that drops first.
const KEEP_ALIVE_MS = 75_000;
const MOST_LOG_BYTES = 16 * 2 ** 20;

/** In a process of its own it may replace the global `Request` and `Response` with quicker ones. */
export async function startServer(settings: ServeSettings, ownsProcess = false): Promise<RunningServer> {
  const service = new Service(settings);
  try {
    return await start(service, settings, ownsProcess);
  } catch (error) {
    await service.stop();
    throw error;
  }
}

async function start(
  service: Service,
  settings: ServeSettings,
  ownsProcess: boolean,
): Promise<RunningServer> {
  const workspace = await service.workspace();
  const callers = new Callers(workspace.db);
  const hasTokens = await callers.hasTokens();
  if (!isLoopback(settings.host) && !hasTokens)
    throw new InputError(
      'usage',
      `Other machines could reach ${printable(settings.host)}, so it needs a token.`,
      'Make one with "stilltrue token add NAME".',
    );
  if (settings.task) await openTask(settings.task, { workspace });

  // A reader that falls behind loses lines, and holds up no request.
  const stream = destination({ dest: 2, sync: false, maxLength: MOST_LOG_BYTES });
  const log = pino(
    { base: null, timestamp: stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    stream,
  );
  service.on('failed', (what, error) =>
    log.error(
      { what, ...(error instanceof InputError ? { code: error.code } : { trace: traceOf(error) }) },
      'failure',
    ),
  );
  const tasks = await warmUp(service, log);
  const catalogues = await warmUpCatalogues(service, log);
  const app = await createApp(service, callers, log, settings);
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS },
    getRequestListener(app.fetch, { overrideGlobalObjects: ownsProcess }),
  );
  const url = await listen(server, settings);
  if (await workspace.hasServed()) service.storeSoon();
  const stopSchedule =
    settings.every > 0 &&
    startSchedule(service, settings.every * 1000, ({ tasks }) => {
      for (const { task, did, raised, failure } of tasks)
        if (failure || did.length + raised.length > 0)
          log[failure ? 'error' : 'info']({ task, did, raised }, 'routine');
    });

  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    if (stopSchedule) stopSchedule();
    await finishRequests(server);
    await service.stop();
    stream.flushSync();
  }
  return { url, tasks, catalogues, hasTokens, close: () => (closing ??= close()) };
}

/** Asking about nobody in particular makes the helper load each catalogue's scene. */
async function warmUpCatalogues(service: Service, log: Logger): Promise<string[]> {
  const catalogues = await openCatalogues({ workspace: await service.workspace() });
  for (const { name: catalogue } of catalogues.filter(({ state }) => state.scene))
    await service
      .call('recommend', { catalogue, n: 1, dryRun: true }, OWNER)
      .catch((error: unknown) => log.error({ catalogue, why: reasonOf(error) }, 'catalogue not loaded'));
  return catalogues.map(({ name }) => name);
}

/** Loads every live model, so that no request waits for one. A task whose model is missing does not stop the others. */
async function warmUp(service: Service, log: Logger): Promise<string[]> {
  const workspace = await service.workspace();
  const names = (await openTasks({ workspace })).map(({ name }) => name);
  for (const task of names) {
    const cascade = (await workspace.desk()).cascadeOf(task);
    await cascade
      .then(({ live }) => live.guess([]))
      .catch((error: unknown) => log.error({ task, why: reasonOf(error) }, 'model not loaded'));
  }
  return names;
}

async function listen(server: Server, { host, port }: ServeSettings): Promise<string> {
  await once(server.listen(port, host.replace(/^\[|\]$/g, '')), 'listening').catch(
    (cause: NodeJS.ErrnoException) => {
      const why = cause.code === 'EADDRINUSE' ? 'something else is using it' : reasonOf(cause);
      throw new InputError(
        'usage',
        `Port ${port} of ${printable(host)} can't be listened on: ${why}.`,
        'Choose another with --port or --host.',
        { cause },
      );
    },
  );
  const { address, family, port: own } = server.address() as AddressInfo;
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${own}`;
}

async function finishRequests(server: Server): Promise<void> {
  // A busy connection is told to close with its next response, so that no request is lost on it.
  server.prependListener('request', (_, response) => response.setHeader('connection', 'close'));
  const closed = once(server, 'close');
  // The HTTP server's own close would also drop a connection that is between two requests.
  Listener.prototype.close.call(server);
  const sweep = setInterval(() => server.closeIdleConnections(), 250);
  const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
  await closed;
  clearInterval(sweep);
  clearTimeout(deadline);
}
