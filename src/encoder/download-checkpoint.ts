import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { lock } from 'proper-lockfile';
import { InputError } from '../base/errors.js';
import type { OnProgress } from '../base/progress.js';
import { readArchitecture } from './architecture.js';
import { readCheckpoint, SHARD_INDEX, shardNames } from './checkpoint.js';
import { ENGLISH_ENCODER, MULTILINGUAL_ENCODER } from './default-encoders.js';
import { downloadFile } from './download-file.js';

/** The first request decides whether to go on without an encoder, so it is never waited on for long. */
const FIRST_ANSWER_SECONDS = 8;
const STALL_SECONDS = 30;
const WITHOUT_DOWNLOAD = 'or give --encoder a folder that holds the checkpoint, or use --encoder none.';

/** Fetches a checkpoint into `folder`, which appears only once everything in it is whole. */
export async function downloadCheckpoint(id: string, folder: string, onProgress?: OnProgress): Promise<void> {
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) {
    throw new InputError(
      'encoder-unavailable',
      `The encoder ${id} hasn't been downloaded, and HF_HUB_OFFLINE is set.`,
      `Unset it for one run, ${WITHOUT_DOWNLOAD}`,
    );
  }
  try {
    await mkdir(dirname(folder), { recursive: true });
    const onWait = () => onProgress?.({ step: `Waiting for another download of ${id}`, done: 0 });
    await whileLocked(folder, onWait, async (signal) => {
      // Another process may have finished while this one waited.
      if (existsSync(folder)) return;
      const draft = `${folder}.partial`;
      await fetchFiles(id, draft, signal, onProgress);
      await rename(draft, folder);
    });
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    // The defaults are known to be sound, so a bad copy of one is the server's fault.
    const isDefault = id === ENGLISH_ENCODER || id === MULTILINGUAL_ENCODER;
    if (error instanceof InputError && !(isDefault && error.code === 'bad-encoder')) throw error;
    const remedy = 'syscall' in error ? 'Set STILLTRUE_CACHE to a writable folder with room' : 'Try again';
    throw new InputError(
      'encoder-unavailable',
      `The encoder ${id} couldn't be downloaded: ${reasonOf(error)}.`,
      `${remedy}, ${WITHOUT_DOWNLOAD}`,
      { cause: error },
    );
  }
}

function reasonOf(error: Error): string {
  if (error instanceof InputError) return "the server's copy is incomplete or damaged";
  return (error.cause instanceof Error && error.cause.message) || error.message;
}

async function whileLocked(
  path: string,
  onWait: () => void,
  work: (lockLost: AbortSignal) => Promise<void>,
): Promise<void> {
  const lost = new AbortController();
  const options = { realpath: false, onCompromised: (error: Error) => lost.abort(error) };
  const release = await lock(path, options).catch((error) => {
    // Only a held lock is worth waiting for: a read-only disk stays so. That of a killed process expires.
    if (error.code !== 'ELOCKED') throw error;
    onWait();
    return lock(path, { ...options, retries: { forever: true, retries: 1, minTimeout: 250 } });
  });
  try {
    await work(lost.signal);
  } finally {
    if (!lost.signal.aborted) await release();
  }
}

async function fetchFiles(id: string, folder: string, signal: AbortSignal, onProgress?: OnProgress) {
  const endpoint = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const stallSeconds = Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT) || STALL_SECONDS;
  function get(name: string, seconds = stallSeconds): Promise<boolean> {
    return downloadFile(`${endpoint}/${id}/resolve/main/${name}`, join(folder, name), {
      token: process.env.HF_TOKEN,
      stallSeconds: seconds,
      signal,
      onBytes: (done, total) =>
        onProgress?.({ step: `Downloading ${name} of ${id}`, done, total, unit: 'bytes' }),
    });
  }

  await mkdir(folder, { recursive: true });
  if (!(await get('config.json', Math.min(stallSeconds, FIRST_ANSWER_SECONDS)))) {
    await rm(folder, { recursive: true });
    throw new InputError(
      'encoder-unavailable',
      `There is no folder ${id}, and ${endpoint} has no model of that name.`,
      `Check the spelling, ${WITHOUT_DOWNLOAD}`,
    );
  }
  try {
    // An unsupported model is refused before its weights are fetched.
    readArchitecture(join(folder, 'config.json'), id);
    if (!(await get('tokenizer.json')) && (await get('vocab.txt'))) await get('tokenizer_config.json');
    if (!(await get('model.safetensors')) && (await get(SHARD_INDEX))) {
      for (const shard of shardNames(folder)) await get(shard);
    }
    readCheckpoint(folder, id);
  } catch (error) {
    if (error instanceof InputError) await rm(folder, { recursive: true });
    throw error;
  }
}
