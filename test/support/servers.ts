import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { createClient } from '../../src/http/client.js';
import { history, opened } from './workspaces.js';

export const MAIN = resolve('dist/cli/main.js');

/** The built command, serving a workspace for one test. */
export async function serverOn(location, ...words) {
  const child = spawn(process.execPath, [MAIN, 'serve', '--port', '0', '--every', '0', '--json', ...words], {
    env: { ...process.env, STILLTRUE_WORKSPACE: location, HF_HUB_OFFLINE: '1' },
  });
  const [log, exit] = [text(child.stderr), once(child, 'exit')];
  const stop = async (signal = 'SIGTERM') => {
    child.kill(signal);
    return { code: (await exit)[0], log: await log };
  };
  onTestFinished(() => stop());
  const [line] = await Promise.race([
    once(child.stdout, 'data'),
    exit.then(async () => Promise.reject(new Error(await log))),
  ]);
  const { url } = JSON.parse(line);

  /** With Node's own client, since `fetch` will not set Host. */
  async function send(method, path, body?, headers = {}) {
    const sent = request(url + path, { method, headers: { 'content-type': 'application/json', ...headers } });
    const [response] = await once(
      sent.end(typeof body === 'object' ? JSON.stringify(body) : body),
      'response',
    );
    const raw = await text(response);
    return {
      status: response.statusCode,
      headers: response.headers,
      body: /json/.test(response.headers['content-type']) ? JSON.parse(raw) : raw,
    };
  }
  return { url, send, stop, client: createClient({ url }) };
}

/** A workspace with the task "t", and a server on it. */
export async function served(empty, ...words) {
  const location = await empty();
  const workspace = await opened(location);
  await workspace.init('t', { from: history(), encoder: 'none' });
  return { location, workspace, ...(await serverOn(location, ...words)) };
}
