import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Load {
  requests: number;
  perSecond: number;
  /** In milliseconds. */
  median: number;
  p99: number;
  worst: number;
  failed: number;
}

/** Sends one request, and tells whether it got a 200. */
export type Send = (at: number) => Promise<boolean>;

export function sender(url: string, bodyOf?: (at: number) => object): Send {
  const agent = new Agent({ keepAlive: true, maxSockets: 256 });
  const options = { agent, method: bodyOf ? 'POST' : 'GET', headers: { 'content-type': 'application/json' } };
  const address = new URL(url);
  return (at) =>
    new Promise((resolve) => {
      request(address, options, (response) =>
        response.resume().on('end', () => resolve(response.statusCode === 200)),
      )
        .on('error', () => resolve(false))
        .end(bodyOf && JSON.stringify(bodyOf(at)));
    });
}

class Timings {
  readonly start = performance.now();
  readonly #times: number[] = [];
  #failed = 0;

  async time(sending: Promise<boolean>, due: number): Promise<void> {
    if (!(await sending)) this.#failed++;
    this.#times.push(performance.now() - due);
  }

  load(): Load {
    const times = Float64Array.from(this.#times).sort();
    const [median, p99, worst] = [0.5, 0.99, 1].map((share) => times[Math.ceil(share * times.length) - 1]);
    return {
      requests: times.length,
      perSecond: (1000 * times.length) / (performance.now() - this.start),
      median,
      p99,
      worst,
      failed: this.#failed,
    };
  }
}

/** Each of `clients` sends its next request when its last is answered. */
export async function flatOut(
  send: Send,
  clients: number,
  isOver: (sent: number, ms: number) => boolean,
): Promise<Load> {
  const timings = new Timings();
  let sent = 0;
  const client = async () => {
    while (!isOver(sent, performance.now() - timings.start))
      await timings.time(send(sent++), performance.now());
  };
  await Promise.all(Array.from({ length: clients }, client));
  return timings.load();
}

/** Requests come on time whatever the server does, and each is timed from when it was due. */
export async function steady(send: Send, perSecond: number, until: Promise<unknown>): Promise<Load> {
  const timings = new Timings();
  const sending: Promise<void>[] = [];
  let isOver = false;
  const ended = until.finally(() => {
    isOver = true;
  });
  const dueAt = () => timings.start + (1000 * sending.length) / perSecond;
  for (; !isOver; await sleep(1))
    while (dueAt() <= performance.now()) sending.push(timings.time(send(sending.length), dueAt()));
  await Promise.all([ended, ...sending]);
  return timings.load();
}

/** Runs a server on a free port, with its log in a file. */
export async function withServer<Result>(
  command: (port: string) => string[],
  { log, env }: { log: string; env?: NodeJS.ProcessEnv },
  use: (url: string) => Promise<Result>,
): Promise<Result> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as { port: number };
  await once(probe.close(), 'close');
  const [[program, ...words], file] = [command(String(port)), openSync(log, 'a')];
  const server = spawn(program, words, { stdio: ['ignore', file, file], env: { ...process.env, ...env } });
  const [url, ended] = [`http://127.0.0.1:${port}`, once(server, 'exit')];
  try {
    while (!(await sender(`${url}/healthz`)(0))) {
      if (server.exitCode !== null) throw new Error(`${program} did not start.`);
      await sleep(200);
    }
    return await use(url);
  } finally {
    server.kill();
    await ended;
  }
}

export const serving =
  (workspace: string, ...words: string[]) =>
  (port: string) => [
    process.execPath,
    'dist/cli/main.js',
    'serve',
    '--workspace',
    workspace,
    '--port',
    port,
    ...words,
  ];
