import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { encoderSandbox } from '../../test/support/encoder-sandbox.js';
import { writeTinyCheckpoint } from '../../test/support/tiny-checkpoint.js';
import type { Progress } from '../base/progress.js';
import { ENGLISH_ENCODER } from './default-encoders.js';
import { locateCheckpoint } from './locate-checkpoint.js';

const ID = 'team/tiny';
const WEIGHTS = 'model.safetensors';

let root: string;
let served: string;
let requests: IncomingMessage[];
/** `cutAt` drops the connection when it reaches that byte of a file. */
let hub: { cutAt?: number; etag?: string; ignoreRanges?: boolean };

const serveFile: RequestListener = (request, response) => {
  requests.push(request);
  const path = join(served, basename(request.url ?? ''));
  if (!existsSync(path)) return void response.writeHead(404).end();
  const bytes = readFileSync(path);
  const start = hub.ignoreRanges ? 0 : Number(request.headers.range?.match(/\d+/)?.[0] ?? 0);
  if (hub.etag) response.setHeader('etag', hub.etag);
  if (start > 0) response.setHeader('content-range', `bytes ${start}-${bytes.length - 1}/${bytes.length}`);
  response.writeHead(start > 0 ? 206 : 200, { 'content-length': bytes.length - start });
  if (!hub.cutAt || hub.cutAt >= bytes.length) return void response.end(bytes.subarray(start));
  response.write(bytes.subarray(start, hub.cutAt), () => setTimeout(() => response.destroy(), 50));
};

async function listen(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

beforeEach(async () => {
  root = encoderSandbox();
  served = join(root, 'served');
  writeTinyCheckpoint(served);
  requests = [];
  hub = {};
  vi.stubEnv('HF_HUB_OFFLINE', undefined);
  vi.stubEnv('HF_ENDPOINT', await listen(serveFile));
});

const weightRequests = () => requests.filter(({ url }) => url?.endsWith(WEIGHTS));
const failure = (code: string, message: string) => ({ code, message: expect.stringContaining(message) });

async function expectWholeDownload(): Promise<void> {
  const { folder } = await locateCheckpoint(ID);
  expect(readFileSync(join(folder, WEIGHTS)).equals(readFileSync(join(served, WEIGHTS)))).toBe(true);
}

async function interruptDownload(): Promise<void> {
  hub.cutAt = 140_000;
  await expect(locateCheckpoint(ID)).rejects.toMatchObject({ code: 'encoder-unavailable' });
  hub.cutAt = undefined;
  requests = [];
}

it('downloads with progress, and then needs no network', async () => {
  const seen: Progress[] = [];
  await locateCheckpoint(ID, (progress) => seen.push(progress));
  const total = readFileSync(join(served, WEIGHTS)).length;
  expect(seen.at(-1)).toMatchObject({ done: total, total, unit: 'bytes' });
  expect(requests[0].url).toBe('/team/tiny/resolve/main/config.json');

  requests = [];
  await expectWholeDownload();
  expect(requests).toEqual([]);
});

it('downloads shards', async () => {
  rmSync(served, { recursive: true });
  writeTinyCheckpoint(served, { sharded: true });
  expect((await locateCheckpoint(ID)).weightFiles).toHaveLength(2);
});

it('resumes after an interruption, past the lock of a killed process', async () => {
  await interruptDownload();
  const lock = join(root, 'cache', 'models', 'team--tiny.lock');
  mkdirSync(lock);
  utimesSync(lock, 0, 0);
  await expectWholeDownload();
  expect(weightRequests().map(({ headers }) => headers.range)).toEqual([
    expect.stringMatching(/^bytes=[1-9]/),
  ]);
});

it('starts again when the server ignores ranges', async () => {
  await interruptDownload();
  hub.ignoreRanges = true;
  await expectWholeDownload();
});

it('never splices two versions that have no ETag', async () => {
  await interruptDownload();
  writeTinyCheckpoint(served, { seed: 2 });
  await expectWholeDownload();
});

it('never splices two versions that differ only in their ETag and their start', async () => {
  hub.etag = '"first"';
  await interruptDownload();
  hub.etag = '"second"';
  writeFileSync(join(served, WEIGHTS), readFileSync(join(served, WEIGHTS)).fill(0, 20_000, 20_100));
  await expectWholeDownload();
});

it('downloads once for two callers', async () => {
  await Promise.all([expectWholeDownload(), expectWholeDownload()]);
  expect(weightRequests()).toHaveLength(1);
});

it('sends the token to the endpoint and not where it redirects', async () => {
  const storage = process.env.HF_ENDPOINT;
  const tokens = new Set<string | undefined>();
  const redirect: RequestListener = (request, response) => {
    tokens.add(request.headers.authorization);
    response.writeHead(302, { location: `${storage}${request.url}` }).end();
  };
  vi.stubEnv('HF_ENDPOINT', await listen(redirect));
  vi.stubEnv('HF_TOKEN', 'made-up');
  await expectWholeDownload();
  expect([...tokens]).toEqual(['Bearer made-up']);
  expect(requests.filter(({ headers }) => headers.authorization)).toEqual([]);
});

it.each<[string, RequestListener]>([
  ['was silent for 0.5 s', () => {}],
  ['answered 503', (_, response) => response.writeHead(503).end()],
  ['HF_TOKEN', (_, response) => response.writeHead(401).end()],
  ['has no model of that name', (_, response) => response.writeHead(404).end()],
  ['a web page', (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Sign in')],
])('is unavailable with: %s', async (message, listener) => {
  vi.stubEnv('HF_ENDPOINT', await listen(listener));
  vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', message.includes('silent') ? '0.5' : undefined);
  await expect(locateCheckpoint(ID)).rejects.toMatchObject(failure('encoder-unavailable', message));
});

it('is unavailable when the cache is unwritable', async () => {
  vi.stubEnv('STILLTRUE_CACHE', join(served, WEIGHTS, 'cache'));
  await expect(locateCheckpoint(ID)).rejects.toMatchObject(failure('encoder-unavailable', 'STILLTRUE_CACHE'));
});

it('refuses an unsupported model before fetching its weights', async () => {
  writeFileSync(join(served, 'config.json'), '{"model_type":"t5"}');
  await expect(locateCheckpoint(ID)).rejects.toMatchObject(failure('bad-encoder', 't5'));
  expect(weightRequests()).toEqual([]);
});

it('blames the server for a default encoder that lacks its weights', async () => {
  rmSync(join(served, WEIGHTS));
  await expect(locateCheckpoint(ENGLISH_ENCODER)).rejects.toMatchObject(
    failure('encoder-unavailable', 'incomplete'),
  );
});

it("asks nothing when offline, and uses Python's copy", async () => {
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  await expect(locateCheckpoint(ID)).rejects.toMatchObject(failure('encoder-unavailable', 'HF_HUB_OFFLINE'));

  const repository = join(root, 'huggingface', 'hub', 'models--team--tiny');
  writeTinyCheckpoint(join(repository, 'snapshots', 'abc123'));
  mkdirSync(join(repository, 'refs'));
  writeFileSync(join(repository, 'refs', 'main'), 'abc123');
  expect((await locateCheckpoint(ID)).source).toBe(ID);
  expect(requests).toEqual([]);
});
