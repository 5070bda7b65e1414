import { createReadStream } from 'node:fs';
import { open, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';

export interface DownloadOptions {
  token?: string;
  /** How long the server may stay silent. */
  stallSeconds: number;
  signal: AbortSignal;
  onBytes(done: number, total?: number): void;
}

/** A resumed download fetches this much again and compares it, since some mirrors give no ETag. */
const OVERLAP_BYTES = 65_536;
const ATTEMPTS = 5;

/**
 * Brings the file at `path` level with `url`, carrying on from what an earlier try left there.
 * Gives false if the server has no such file. After a failure the file may be incomplete.
 */
export async function downloadFile(url: string, path: string, options: DownloadOptions): Promise<boolean> {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const before = await sizeOf(path);
    try {
      const outcome = await transfer(url, path, before, options);
      if (outcome === 'whole') return true;
      await rm(path, { force: true });
      if (outcome === 'absent') return false;
    } catch (error) {
      // A connection that got somewhere is worth another try; one that didn't is reported at once.
      if (attempt === ATTEMPTS || options.signal.aborted || (await sizeOf(path)) <= before) throw error;
    }
  }
  throw new Error(`${url} changed while it was being fetched`);
}

async function transfer(url: string, path: string, kept: number, options: DownloadOptions) {
  const { host } = new URL(url);
  const start = Math.max(0, kept - OVERLAP_BYTES);
  const headers = new Headers({ 'accept-encoding': 'identity' });
  if (start > 0) headers.set('range', `bytes=${start}-`);
  // fetch drops this header when a redirect leads to another origin.
  if (options.token) headers.set('authorization', `Bearer ${options.token.trim()}`);

  const request = new AbortController();
  const stop = () => request.abort(options.signal.reason);
  const stall = setTimeout(
    () => request.abort(new Error(`${host} was silent for ${options.stallSeconds} s`)),
    options.stallSeconds * 1000,
  );
  options.signal.addEventListener('abort', stop);
  try {
    options.signal.throwIfAborted();
    const response = await fetch(url, { headers, signal: request.signal });
    if (response.status === 404) return 'absent';
    if (response.status === 416) return 'outdated';
    checkAnswer(response, host);
    return await receive(response, path, kept, (done, total) => {
      stall.refresh();
      options.onBytes(done, total);
    });
  } finally {
    clearTimeout(stall);
    options.signal.removeEventListener('abort', stop);
    request.abort();
  }
}

function checkAnswer({ ok, status, headers }: Response, host: string): void {
  if (status === 401 || status === 403) {
    throw new Error(`${host} answered ${status}, so the id is wrong or the model needs a valid HF_TOKEN`);
  }
  if (!ok) throw new Error(`${host} answered ${status}`);
  if (headers.get('content-type')?.includes('text/html')) {
    throw new Error(`${host} answered with a web page, as a proxy or a sign-in portal does`);
  }
}

async function receive(response: Response, path: string, kept: number, onBytes: DownloadOptions['onBytes']) {
  const { headers, body } = response;
  const range = /^bytes (\d+)-\d+\/(\d+)$/.exec(headers.get('content-range') ?? '');
  const length = range?.[2] ?? (headers.has('content-encoding') ? null : headers.get('content-length'));
  const total = length === null ? undefined : Number(length);
  const version = JSON.stringify([headers.get('etag'), total]);
  const versionPath = `${path}.version`;

  let done = Number(range?.[1] ?? 0);
  let overlap = Buffer.alloc(0);
  if (response.status === 206) {
    const sameVersion = version === (await readFile(versionPath, 'utf8').catch(() => ''));
    if (!sameVersion || done !== kept - OVERLAP_BYTES) return 'outdated';
    overlap = await buffer(createReadStream(path, { start: done }));
  } else {
    // Emptied first, so that old bytes never lie under a new version.
    await writeFile(path, '');
    await writeFile(versionPath, version);
  }

  const file = await open(path, 'a');
  try {
    for await (const chunk of body ?? []) {
      const repeated = Math.min(overlap.length, chunk.length);
      if (!overlap.subarray(0, repeated).equals(chunk.subarray(0, repeated))) return 'outdated';
      overlap = overlap.subarray(repeated);
      await file.appendFile(chunk.subarray(repeated));
      done += chunk.length;
      onBytes(done, total);
    }
    if (total !== undefined && done !== total) throw new Error(`only ${done} of ${total} bytes arrived`);
    await file.sync();
  } finally {
    await file.close();
  }
  return 'whole';
}

async function sizeOf(path: string): Promise<number> {
  return (await stat(path).catch(() => undefined))?.size ?? 0;
}
